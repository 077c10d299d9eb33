"""The ROC, calibration and net benefit curves, as points."""

from collections.abc import Sequence

import numpy as np

from riskward.models.data.sample import Flags, Floats
from riskward.models.metrics.logistic import expit, fit_logistic
from riskward.models.metrics.wilson import Z_95, wilson
from riskward.models.study.metrics import roc_points
from riskward.models.study.prevalence import shift_to, shifted, weights_for
from riskward.types.figures import Estimate

ROC_POINTS = 101
THRESHOLDS = 48
MIN_PER_GROUP = 30
"""The least records in each of the calibration curve's three to ten groups."""
SMOOTH_POINTS = 60
SMOOTH_BINS = 500
"""The smooth curve is fitted to this many groups of neighbouring risks, which loses nothing."""
KNOTS = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95)}
"""Harrell's quantiles. The fourth knot takes 100 records of the rarer result."""


def mean_roc(folds: Sequence[tuple[Flags, Floats]]) -> list[tuple[float, float]]:
    """Return the folds' curves, averaged vertically, so that its area is their mean AUC."""
    grid = np.linspace(0, 1, ROC_POINTS)
    sensitivities = [np.interp(grid, *roc_points(labels, logits)) for labels, logits in folds]
    return [(0, 0), *zip(grid.tolist(), np.mean(sensitivities, axis=0).tolist(), strict=True)]


def calibration(
    labels: Flags, risks: Floats, prevalence: float | None, repeats: int
) -> list[tuple[float, Estimate]]:
    """Return risk and observed rate in groups of equal size, counting a repeated record once."""
    count = int(np.clip(len(risks) // repeats // MIN_PER_GROUP, 3, 10))
    groups = np.quantile(risks, np.arange(1, count) / count).searchsorted(risks)
    weights, shift = weights_for(prevalence, labels), shift_to(prevalence, labels)
    return [
        (
            float(np.average(risks[group], weights=weights[group])),
            shifted(wilson(float(labels[group].mean()), int(group.sum()) / repeats), shift),
        )
        for group in np.unique(groups)[:, None] == groups
    ]


def smoothed_calibration(
    labels: Flags, logits: Floats, prevalence: float | None, repeats: int
) -> list[tuple[float, Estimate]]:
    """Return the share positive along the risks, by logistic regression on a natural cubic spline.

    The spline is of the logit. The curve spans the middle 98% of the risks.
    """
    events = min(labels.sum(), (~labels).sum()) / repeats
    knots = np.unique(np.quantile(logits, KNOTS[4 if events >= 100 else 3]))
    if np.ptp(knots) < 1e-6:
        return []
    order = np.argsort(logits)
    starts = np.unique(np.arange(SMOOTH_BINS) * len(order) // SMOOTH_BINS)
    sizes = np.diff(starts, append=len(order))
    means, shares = (
        np.add.reduceat(each[order], starts) / sizes for each in (logits, 1.0 * labels)
    )
    design = _spline(means, knots)
    vague = 1e-6 * np.eye(len(design))
    point, hessian = fit_logistic(design, shares, sizes / repeats, np.zeros(len(design)), vague)
    low, high = np.quantile(logits, (0.01, 0.99))
    grid = np.linspace(low, high, SMOOTH_POINTS)
    basis = _spline(grid, knots)
    fitted = point @ basis + shift_to(prevalence, labels)
    margins = Z_95 * np.sqrt((basis * np.linalg.solve(hessian, basis)).sum(axis=0))
    ends = expit(fitted[:, None] + margins[:, None] * [0, -1, 1]).tolist()
    return [(risk, Estimate(*own)) for risk, own in zip(expit(grid).tolist(), ends, strict=True)]


def _spline(values: Floats, knots: Floats) -> Floats:
    """Return the rows of a natural cubic spline's basis, which is straight beyond its end knots."""
    values, knots = ((each - knots[0]) / np.ptp(knots) for each in (values, knots))
    cubes = (values - knots[:, None]).clip(0) ** 3
    bends = (cubes[:-1] - cubes[-1]) / (1 - knots[:-1, None])
    return np.vstack([np.ones(len(values)), values, bends[:-1] - bends[-1]])


def net_benefits(
    labels: Flags, risks: Floats, cuts: Sequence[float], prevalence: float | None = None
) -> list[tuple[float, float, float]]:
    """Return each threshold, the net benefit of testing from it on, and that of testing all."""
    weights = weights_for(prevalence, labels)
    passed, odds = np.searchsorted(cuts, risks, "right"), np.divide(cuts, np.subtract(1, cuts))
    found, wasted = (
        np.bincount(passed, weights * members, len(cuts) + 1)[::-1].cumsum()[::-1] / len(labels)
        for members in (labels, ~labels)
    )
    own, everyone = found[1:] - wasted[1:] * odds, found[0] - wasted[0] * odds
    return list(zip(cuts, own.tolist(), everyone.tolist(), strict=True))


def thresholds(prevalence: float) -> list[float]:
    """Return thresholds as far as a clinic could want them: a few times the prevalence."""
    top = next(
        (top for top in (0.1, 0.2, 0.5) if top >= 3 * prevalence), 0.8 if prevalence < 0.6 else 0.96
    )
    return [top * step / THRESHOLDS for step in range(THRESHOLDS + 1)]
