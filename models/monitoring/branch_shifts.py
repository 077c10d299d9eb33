"""Shifts that one branch has and the others lack.

Such a shift passes the site's own test on that branch's records, and also stands out against the
branches that have none. A season, or a change in every branch, is therefore left to the site.
"""

from collections.abc import Collection, Mapping

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.monitoring.series import MONTH, DailySeries, Days
from riskward.models.monitoring.shifts import MIN_RECORDS, Shift, Topic, find_shifts
from riskward.models.monitoring.signals import Signal, signals
from riskward.types.alert import RECENT_DAYS
from riskward.types.branches import Branches
from riskward.types.monitoring import Checkups

DAYS_BEFORE = 365
Z_TO_LOOK = 3.5
"""A signal is spared the full search while every branch stays this close to the whole."""
Z_AGAINST_OTHERS = 4.0
LOT_TO_LOT = 0.05
"""In standard deviations: how far a branch strays from the others for a while, with no fault."""

Key = tuple[str, str, str | float | None]


def find_branch_shifts(
    branches: Branches, features: list[str], since: int, alerted: Mapping[str, Collection[Topic]]
) -> dict[str, list[Shift]]:
    """Return each branch's own shifts in these features. `alerted` has those with open alerts."""
    everyone = np.ones(len(branches.names), dtype=bool)
    whole = _by_key(signals(branches.part(everyone, features)))
    own = {b: _by_key(signals(branches.part(branches.among(b), features))) for b in branches.shares}
    # If most branches have moved, it is the others that depart from the whole. So all are searched.
    uneven = {
        key
        for each in own.values()
        for key, signal in each.items()
        if _departs(signal, whole.get(key), since - MONTH)
    }
    tests, found = sum(map(len, own.values())), {}
    for branch, each in own.items():
        searched = [signal for key, signal in each.items() if key in uneven]
        found[branch] = find_shifts(searched, since, alerted.get(branch, ()), tests)

    def is_own(branch: str, shift: Shift) -> bool:
        moved = [b for b in found if any(each.feature == shift.feature for each in found[b])]
        others = (branches.part(~branches.among(*b), [shift.feature]) for b in (moved, [branch]))
        return any(_stands_out(shift, own[branch][_key(shift)].series, each) for each in others)

    found = {branch: [each for each in found[branch] if is_own(branch, each)] for branch in found}
    return {branch: shifts for branch, shifts in found.items() if shifts}


def _stands_out(shift: Shift, series: DailySeries, others: Checkups) -> bool:
    """Tell whether the other records surely lack at least half of a branch's shift."""
    if not len(others.days):
        return False
    # They have no signal for a level, or for missing values, that they never had.
    dates, counts = np.unique(others.days, return_counts=True)
    theirs = DailySeries(dates, np.zeros(len(dates)), counts.astype(float))
    if signal := _by_key(signals(others)).get(_key(shift)):
        theirs = signal.series
    onset = np.array([shift.step.onset])
    (size, variance), (usual, noise) = _changes(series, onset), _changes(theirs, onset)
    gap = (size - usual).item() * np.sign(shift.step.size)
    error = np.sqrt(variance + noise + LOT_TO_LOT**2).item()
    return bool(gap >= max(abs(shift.step.size) / 2, Z_AGAINST_OTHERS * error))


def _key(each: Signal | Shift) -> Key:
    return each.feature, each.aspect, each.level


def _by_key(found: list[Signal]) -> dict[Key, Signal]:
    return {_key(signal): signal for signal in found}


def _departs(own: Signal, whole: Signal | None, since: int) -> bool:
    """Tell whether a branch has moved otherwise than the whole sample, at any day from `since`."""
    if whole is None:
        return True
    onsets = own.series.days[own.series.days >= since]
    (size, variance), (usual, noise) = _changes(own.series, onsets), _changes(whole.series, onsets)
    possible = np.isfinite(variance)
    # The whole includes the branch, so their errors partly cancel.
    error = np.sqrt(np.maximum(variance[possible] - noise[possible], 1e-9))
    return bool((np.abs(size - usual)[possible] >= Z_TO_LOOK * error).any())


def _changes(series: DailySeries, onsets: Days) -> tuple[Floats, Floats]:
    """Return the mean after each onset less that before it, and its variance, which may be inf."""
    edges = np.searchsorted(series.days, [onsets - DAYS_BEFORE, onsets, onsets + RECENT_DAYS])
    totals, precisions = (
        np.diff(np.append(0, np.cumsum(each))[edges], axis=0)
        for each in (series.means * series.precisions, series.precisions)
    )
    before, after = totals / np.maximum(precisions, 1)
    variance = (1 / np.maximum(precisions, 1)).sum(axis=0)
    return after - before, np.where(precisions.min(axis=0) >= MIN_RECORDS, variance, np.inf)
