"""Fitting, selecting, calibrating and evaluating: arrays in, arrays out, no I/O.

A night goes through `training/train.py`, `fitting.py` and `crossfit.py` to a function in `methods`.
A study puts any model through that same `crossfit.py`.

The scikit-learn estimators load on first use. The night fits in NumPy alone, and so never
waits for scikit-learn's import.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "AsymmetricBagging": "estimators.bagging",
    "Baseline": "estimators.baseline",
    "CalibratedScorecard": "estimators.calibrated",
    "CorrelationPruner": "estimators.selectors",
    "GaussianBayes": "estimators.bayes",
    "NaiveBayes": "estimators.bayes",
    "PredictionRiskSelector": "estimators.prediction_risk",
    "RiskBlend": "estimators.calibrated",
    "SequentialSelector": "estimators.selectors",
    "ToleranceSelector": "estimators.selectors",
    "TunedLightGBM": "estimators.lightgbm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
