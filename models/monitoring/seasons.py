"""A second opinion on a step, from the same weeks of earlier years, whatever their shape."""

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.monitoring.series import YEAR, DailySeries, sums
from riskward.models.monitoring.steps import SMALLEST_STEP, Step

WIDTH = 15
BEFORE, AFTER = 12, 6
"""The stretches of `WIDTH` days that are compared, on each side of the onset."""
MAX_YEARS = 3


def is_seasonal(series: DailySeries, step: Step) -> bool:
    """Tell whether the series stands against earlier years much as it did before the step.

    That is so of a season that starts on one day, and of a low month followed by a high one.
    """
    now, now_precision = _stretches(series, [step.onset])
    # A day early, since the first of a month is not always 365 days after the last.
    years = [step.onset - round(YEAR * back) - 1 for back in range(1, MAX_YEARS + 1)]
    then, then_precision = _stretches(series, years)
    weights = now_precision * then_precision / np.maximum(now_precision + then_precision, 1e-9)
    gaps = weights * (now - then)
    if weights[BEFORE:].sum() < now_precision[BEFORE:].sum() / 4:
        return False
    before = gaps[:BEFORE].sum() / max(weights[:BEFORE].sum(), 1e-9)
    change = gaps[BEFORE:].sum() / weights[BEFORE:].sum() - before
    return bool(change * np.sign(step.size) < max(abs(step.size) / 2, 0.7 * SMALLEST_STEP))


def _stretches(series: DailySeries, onsets: list[int]) -> tuple[Floats, Floats]:
    """Return the pooled mean and precision of each stretch around these days."""
    places = (series.days - np.array(onsets)[:, None]) // WIDTH + BEFORE
    _, days = near = np.nonzero((places >= 0) & (places < BEFORE + AFTER))
    precisions = sums(places[near], series.precisions[days], BEFORE + AFTER)
    totals = sums(places[near], (series.means * series.precisions)[days], BEFORE + AFTER)
    return totals / np.maximum(precisions, 1e-9), precisions
