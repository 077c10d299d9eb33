"""Fitting, selecting, calibrating and evaluating: arrays in, arrays out, no I/O.

A night's way is `training`, `fitting`, `crossfit`, then a file in `methods`. `study` puts any
model through that same `crossfit`.

The scikit-learn estimators load on first use. The night fits in NumPy alone, and so never
waits for scikit-learn's import.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "AsymmetricBagging": "estimators.bagging",
    "Baseline": "estimators.baseline",
    "CalibratedScorecard": "estimators.calibrated",
    "CorrelationPruner": "estimators.pruning",
    "GaussianBayes": "estimators.gaussian_bayes",
    "NaiveBayes": "estimators.naive_bayes",
    "PredictionRiskSelector": "estimators.prediction_risk",
    "RiskBlend": "estimators.calibrated",
    "SequentialSelector": "estimators.sequential",
    "ToleranceSelector": "estimators.tolerance",
    "TunedLightGBM": "estimators.lightgbm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
