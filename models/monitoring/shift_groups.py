"""Shifts that began together, and what they do to the tiers."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

import numpy as np
import polars as pl

from riskward.models.monitoring.shifts import Shift
from riskward.models.monitoring.steps import SMALLEST_STEP
from riskward.models.scorecard.scoring import predict
from riskward.types.alert import RECENT_DAYS, SAME_CAUSE_DAYS
from riskward.types.earlier import CHANGES, HistoryFeature
from riskward.types.monitoring import Checkups, Incumbent

MOVED_FOR_ACTION = 0.03
"""The share of people in another tier that makes a shift more than something to watch."""


@dataclass(frozen=True)
class ShiftGroup:
    """A group of shifts that began together, weightiest first, and its effect on the tiers."""

    shifts: tuple[Shift, ...]
    moved: float
    """The share of records that are in another tier for it."""
    high_without: float
    high_with: float
    logit_effect: float

    @property
    def onset(self) -> int:
        """Return the day on which the weightiest shift began."""
        return self.shifts[0].step.onset

    @property
    def is_harmful(self) -> bool:
        """Tell whether enough people moved. A small step may be a reagent lot, so needs more."""
        small = all(abs(shift.step.size) < 1.4 * SMALLEST_STEP for shift in self.shifts)
        return self.moved >= MOVED_FOR_ACTION * (4 if small else 1)


def group_shifts(shifts: Iterable[Shift], checkups: Checkups, model: Incumbent) -> list[ShiftGroup]:
    """Group the shifts that began together, and measure what each group does to the tiers."""
    importance = model.scorecard.importances
    groups: list[list[Shift]] = []
    for shift in sorted(
        shifts,
        key=lambda shift: (importance.get(shift.feature, 0) + 1e-6) * -abs(shift.step.size),
    ):
        group = next((group for group in groups if _together(group[0], shift)), None)
        if group is None:
            groups.append([shift])
        else:
            group.append(shift)
    return [_measure_effect(tuple(group), checkups, model) for group in groups]


def _together(one: Shift, other: Shift) -> bool:
    alike = (one.aspect == "missing") == (other.aspect == "missing")
    return alike and abs(one.step.onset - other.step.onset) <= SAME_CAUSE_DAYS


def _measure_effect(shifts: tuple[Shift, ...], checkups: Checkups, model: Incumbent) -> ShiftGroup:
    """Score the records since the onset twice: as they are, and with the shifts undone."""
    onset = shifts[0].step.onset
    first, last = np.searchsorted(checkups.days, [onset, onset + RECENT_DAYS])
    before, since = checkups.features[:first], checkups.features[first:last]
    undone = since.with_columns(
        _undo(shift, since[shift.feature], before[shift.feature]) for shift in shifts
    )
    undone = undone.with_columns(
        (since[name] + undone[shift.feature] - since[shift.feature]).alias(name)
        for shift in {shift.feature: shift for shift in shifts}.values()
        for change in CHANGES
        if (name := HistoryFeature(change, shift.feature).name) in since
    )
    scores = predict(model, pl.concat([since, undone]))
    real, ideal = scores[: len(since)], scores[len(since) :]
    return ShiftGroup(
        shifts,
        moved=float(real["tier"].ne_missing(ideal["tier"]).to_numpy().mean()),
        high_without=float(ideal["tier"].eq_missing("high").to_numpy().mean()),
        high_with=float(real["tier"].eq_missing("high").to_numpy().mean()),
        logit_effect=float((real["logit"] - ideal["logit"]).fill_null(0).to_numpy().mean()),
    )


def _undo(shift: Shift, values: pl.Series, before: pl.Series) -> pl.Series:
    if shift.aspect == "location":
        return values - (shift.found - shift.expected)
    if shift.aspect == "spread":
        middle = float(np.median(values.drop_nulls().to_numpy()))
        return middle + (values - middle) * sqrt(shift.expected / max(shift.found, 0.01))
    # Gives the records that are over or under the expected share a value from before.
    risen = shift.step.size > 0
    share = shift.found if risen else 1 - shift.found
    surplus = abs(shift.found - shift.expected) / max(share, 0.01)
    donors = before.filter(before.eq_missing(shift.level) != risen)
    if donors.is_empty():
        return values
    random = np.random.default_rng(0)
    chosen = (values.eq_missing(shift.level) == risen) & pl.Series(
        random.random(len(values)) < surplus
    )
    return values.zip_with(~chosen, donors.gather(random.integers(len(donors), size=len(values))))
