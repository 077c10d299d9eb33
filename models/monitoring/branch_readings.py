"""How far a branch's readings have shifted, and what they would have been without it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from riskward.models.monitoring.branch_shifts import DAYS_BEFORE
from riskward.models.monitoring.series import Days
from riskward.models.monitoring.shifts import MIN_RECORDS
from riskward.models.monitoring.signals import knots, without_outliers
from riskward.models.monitoring.steps import SMALLEST_STEP
from riskward.types.alert import RECENT_DAYS
from riskward.types.branches import Branches, BranchShift


def undo(
    features: pl.DataFrame, days: Days, names: pl.Series, shifts: Sequence[BranchShift]
) -> pl.DataFrame:
    """Return the features as they would have read. `names` has each record's branch."""
    for shift in shifts:
        is_shifted = (names.eq_missing(shift.branch) & pl.Series(days >= shift.onset)).fill_null(
            False
        )
        values = features[shift.feature]
        undone = (values - shift.amount) / shift.factor
        features = features.with_columns(undone.zip_with(is_shifted, values))
    return features


def undone_sample(branches: Branches, shifts: Sequence[BranchShift]) -> Branches:
    """Return the branches' sample as it would have read, at these checkups and at earlier ones."""
    checkups = branches.checkups
    features = undo(checkups.features, checkups.days, branches.names, shifts)
    if shifts and branches.read_history and checkups.record_ids is not None:
        features = features.with_columns(branches.read_history(checkups.record_ids, shifts))
    return replace(branches, checkups=checkups._replace(features=features))


def measure(shifts: Sequence[BranchShift], branches: Branches) -> list[BranchShift]:
    """Return the shifts by onset, sized from the records as they now stand, less any that is gone.

    So a `convert`, or values that were sent again, never leave a reading corrected twice.
    """
    measured: list[BranchShift] = []
    branches = replace(branches, read_history=None)  # Only the readings themselves count here.
    for shift in sorted(shifts, key=lambda each: (each.onset, each.branch, each.feature)):
        alike = [each for each in shifts if each.feature == shift.feature]
        if sized := _measure(shift, alike, undone_sample(branches, measured)):
            measured.append(sized)
    return measured


def _measure(
    shift: BranchShift, alike: Sequence[BranchShift], branches: Branches
) -> BranchShift | None:
    """Compare the branch's change with the others'. A positive reading shifts by a factor."""
    days, values = branches.checkups.days, branches.checkups.features[shift.feature].to_numpy()
    later = [each for each in alike if each.onset > shift.onset]
    end = min([shift.onset + RECENT_DAYS, *(s.onset for s in later if s.branch == shift.branch)])
    near = (days >= shift.onset - DAYS_BEFORE) & (days < end) & ~np.isnan(values)
    moved = (each.branch for each in alike if shift.onset <= each.onset < end)
    own, others = branches.among(shift.branch)[near], ~branches.among(*moved)[near]
    values, after = values[near], days[near] >= shift.onset

    def can_compare(rows: np.ndarray) -> bool:
        return bool(min((rows & after).sum(), (rows & ~after).sum()) >= MIN_RECORDS)

    # Its size stands if the sample no longer reaches back to it. Or else its records are gone.
    is_out_of_reach = shift.logit_change and days[0] > shift.onset - RECENT_DAYS
    if not can_compare(own):
        return shift if is_out_of_reach else None
    lowest = knots(values)[0]
    if is_factor := lowest > 0:
        values = np.log(np.maximum(values, lowest / 2))
    values = without_outliers(values, knots(values))
    size = float(values[own & after].mean() - values[own & ~after].mean())
    if can_compare(others):
        size -= float(values[others & after].mean() - values[others & ~after].mean())
    if abs(size) < SMALLEST_STEP / 2 * values[own & ~after].std():
        return None
    if is_out_of_reach and days[-1] > shift.onset + DAYS_BEFORE:
        return shift  # The last few records from before it would give a worse size, for good.
    if is_factor:
        return shift._replace(factor=float(np.exp(size)), amount=0.0)
    return shift._replace(factor=1.0, amount=size)
