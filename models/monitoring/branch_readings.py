"""How far a branch's readings have shifted, and what they would have been without it."""

from collections.abc import Iterator, Sequence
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
from riskward.types.earlier import HistoryFeature


def undo(
    features: pl.DataFrame, days: Days, names: pl.Series, shifts: Sequence[BranchShift]
) -> pl.DataFrame:
    """Return the features as they would have read. `names` has each record's branch."""
    for shift in shifts:
        features = features.with_columns(_undone(features, pl.Series(days), names, shift))
    return features


def _undone(
    features: pl.DataFrame, days: pl.Series, names: pl.Series, shift: BranchShift
) -> Iterator[pl.Series]:
    """Yield the feature and its history, taking it that people come back to the same branch."""

    def back(values: pl.Series, read_on: pl.Series) -> pl.Series:
        is_shifted = (names.eq_missing(shift.branch) & (read_on >= shift.onset)).fill_null(False)
        return ((values - shift.amount) / shift.factor).zip_with(is_shifted, values)

    values = features[shift.feature]
    yield (undone := back(values, days))
    # Most of the earlier mean is from before the shift.
    if (name := HistoryFeature("change from mean", shift.feature).name) in features:
        yield features[name] + undone - values
    if (gap := HistoryFeature("days since").name) in features:
        last_visit = days - features[gap]
        if (name := HistoryFeature("change in", shift.feature).name) in features:
            yield (undone - back(values - features[name], last_visit)).alias(name)
        if (name := HistoryFeature("previous", shift.feature).name) in features:
            yield back(features[name], last_visit)


def undone_sample(branches: Branches, shifts: Sequence[BranchShift]) -> Branches:
    """Return the branches' sample as it would have read."""
    checkups = branches.checkups
    features = undo(checkups.features, checkups.days, branches.names, shifts)
    return replace(branches, checkups=checkups._replace(features=features))


def measure(shifts: Sequence[BranchShift], branches: Branches) -> list[BranchShift]:
    """Return the shifts by onset, sized from the records as they now stand, less any that is gone.

    So a `convert`, or values that were sent again, never leave a reading corrected twice.
    """
    measured: list[BranchShift] = []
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

    if not can_compare(own):
        # Its size stands if the sample no longer reaches back to it. Or else its records are gone.
        return shift if shift.logit_change and days[0] > shift.onset - RECENT_DAYS else None
    lowest = knots(values)[0]
    if is_factor := lowest > 0:
        values = np.log(np.maximum(values, lowest / 2))
    values = without_outliers(values, knots(values))
    size = float(values[own & after].mean() - values[own & ~after].mean())
    if can_compare(others):
        size -= float(values[others & after].mean() - values[others & ~after].mean())
    if abs(size) < SMALLEST_STEP / 2 * values[own & ~after].std():
        return None
    if is_factor:
        return shift._replace(factor=float(np.exp(size)), amount=0.0)
    return shift._replace(factor=1.0, amount=size)
