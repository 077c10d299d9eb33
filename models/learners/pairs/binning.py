"""A feature's bins in a grid. No bin and no edge stands for one person."""

from math import floor, log10

import numpy as np

from riskward.models.data.sample import Floats, sorted_present
from riskward.models.scorecard.grid import Bins

MAX_BINS = 16
MIN_PEOPLE = 10
"""The fewest in a bin, and in a cell whose results are learned from. Reports hide fewer too."""
PEOPLE_PER_CELL = 16
"""Bins are wide enough for the average cell to hold this many."""


def choose_bins(values: Floats, column: int, is_category: bool) -> Bins:
    """Return a column's bins, from one value for each person."""
    ordered = sorted_present(values)
    if is_category:
        counts = np.bincount(ordered.astype(np.intp))
        commonest = np.argsort(-counts, kind="stable")[:MAX_BINS]
        levels = commonest[counts[commonest] >= MIN_PEOPLE]
        return Bins(column, levels=tuple(sorted(levels.tolist())))
    count = min(int((len(ordered) / PEOPLE_PER_CELL) ** 0.5) + 1, MAX_BINS)
    rises = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    if len(rises) >= count:
        wanted = np.arange(1, count) * len(ordered) / count
        nearest = np.interp(wanted, rises, np.arange(len(rises))).round().astype(np.intp)
        rises = rises[nearest]
    starts, taken, reach = [-np.inf], 0, MIN_PEOPLE // 2
    for rise in rises[(rises >= MIN_PEOPLE) & (rises <= len(ordered) - MIN_PEOPLE)].tolist():
        start = _roundest(float(ordered[rise - reach]), float(ordered[rise + reach - 1]))
        below = int(ordered.searchsorted(start))
        if min(below - taken, len(ordered) - below) >= MIN_PEOPLE:
            starts.append(start)
            taken = below
    return Bins(column, starts=tuple(starts))


def _roundest(low: float, high: float) -> float:
    """Return a number with as few digits as can be, above `low` and at most `high`."""
    first = -floor(log10(max(abs(low), abs(high)))) - 1
    rounded = (round((low + high) / 2 + (high - low) / 1e3, n) for n in range(first, first + 17))
    return next((each + 0.0 for each in rounded if low < each <= high), high)
