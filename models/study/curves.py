"""The ROC, calibration and net benefit curves, as points."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_curve

from riskward.models.data.sample import Flags, Floats
from riskward.models.metrics.wilson import wilson
from riskward.types.figures import Estimate

ROC_POINTS = 101
THRESHOLDS = 48
MIN_PER_GROUP = 30
"""The least records in each of the calibration curve's three to ten groups."""


def mean_roc(folds: Sequence[tuple[Flags, Floats]]) -> list[tuple[float, float]]:
    """Return the folds' curves, averaged vertically, so that its area is their mean AUC."""
    grid = np.linspace(0, 1, ROC_POINTS)
    sensitivities = [np.interp(grid, *roc_curve(labels, logits)[:2]) for labels, logits in folds]
    return [(0, 0), *zip(grid.tolist(), np.mean(sensitivities, axis=0).tolist(), strict=True)]


def calibration(labels: Flags, risks: Floats, repeats: int) -> list[tuple[float, Estimate]]:
    """Return risk and observed rate in groups of equal size, counting a repeated record once."""
    count = int(np.clip(len(risks) // repeats // MIN_PER_GROUP, 3, 10))
    groups = np.quantile(risks, np.arange(1, count) / count).searchsorted(risks)
    return [
        (
            float(risks[group].mean()),
            wilson(float(labels[group].mean()), int(group.sum()) / repeats),
        )
        for group in np.unique(groups)[:, None] == groups
    ]


def net_benefits(
    labels: Flags, risks: Floats, cuts: Sequence[float]
) -> list[tuple[float, float, float]]:
    """Return each threshold, the net benefit of testing from it on, and that of testing all."""

    def benefit(tested: Flags, threshold: float) -> float:
        found = np.count_nonzero(tested)
        true = np.count_nonzero(labels[tested])
        return float(true - (found - true) * threshold / (1 - threshold)) / len(labels)

    return [(cut, benefit(risks >= cut, cut), benefit(risks >= 0, cut)) for cut in cuts]


def thresholds(prevalence: float) -> list[float]:
    """Return thresholds as far as a clinic could want them: a few times the prevalence."""
    top = next(
        (top for top in (0.1, 0.2, 0.5) if top >= 3 * prevalence), 0.8 if prevalence < 0.6 else 0.96
    )
    return [top * step / THRESHOLDS for step in range(THRESHOLDS + 1)]
