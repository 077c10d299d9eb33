"""Which features have changed, since when, and what that does to the tiers."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np
import polars as pl

from riskward.models.seasons import is_seasonal
from riskward.models.signals import PER_SHARE, PER_VARIANCE, Aspect, Signal
from riskward.models.steps import SMALLEST_STEP, Series, Step, find_step
from riskward.models.trial import trial_scores
from riskward.records.alert import RECENT_DAYS, SAME_CAUSE_DAYS
from riskward.records.monitoring import Checkups, Incumbent

FALSE_ALARMS = 0.1
"""A year, over all features, were sampling error the only noise that the test allows for."""
LOOKS = 50
"""A year of nightly tests is worth about this many independent ones."""
FEWEST_TESTS = 30
"""A site with few features is not worth more false alarms for each."""
FEWEST_RECORDS = 30
MOVED_FOR_ACTION = 0.03
"""The share of people in another tier that makes a shift more than something to watch."""


@dataclass(frozen=True)
class Shift:
    feature: str
    aspect: Aspect
    step: Step
    expected: float
    found: float
    """With `expected`: mean readings, shares, or the variances of normal scores."""
    level: str | float | None
    positive: bool


@dataclass(frozen=True)
class Cause:
    """Shifts that began together, the weightiest first, and the tiers with and without them."""

    shifts: tuple[Shift, ...]
    moved: float
    """The share of records that are in another tier for it."""
    high_without: float
    high_with: float
    logit_effect: float

    @property
    def onset(self) -> int:
        return self.shifts[0].step.onset

    @property
    def is_harmful(self) -> bool:
        """A change of reagent lot can make a small step, so a small one must do more harm."""
        small = all(abs(shift.step.size) < 1.4 * SMALLEST_STEP for shift in self.shifts)
        return self.moved >= MOVED_FOR_ACTION * (4 if small else 1)


def critical_z(tests: int, false_alarms: float) -> float:
    return -NormalDist().inv_cdf(false_alarms / (2 * LOOKS * tests))


def find_shifts(signals: list[Signal], since: int, suspects: Collection[str]) -> list[Shift]:
    """At most one shift in each feature's values, and one in how often it is missing."""
    critical = critical_z(max(len(signals), FEWEST_TESTS), FALSE_ALARMS)
    found: dict[tuple[str, bool], Shift] = {}
    for signal in signals:
        key = signal.feature, signal.aspect == "missing"
        rival = found.get(key)
        if rival and signal.aspect == "spread":
            continue
        step = find_step(
            signal.series,
            critical=critical,
            since=since,
            least=FEWEST_RECORDS,
            standing=signal.feature in suspects,
        )
        if not step or _is_passing(signal, step) or is_seasonal(signal.series, step):
            continue
        if not rival or step.size > rival.step.size:  # Of a category's levels, the one that rose.
            found[key] = _describe(signal, step)
    return list(found.values())


def find_causes(shifts: Iterable[Shift], checkups: Checkups, model: Incumbent) -> list[Cause]:
    importance = {term.feature: term.importance for term in model.scorecard.terms}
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
    return [_weigh(tuple(group), checkups, model) for group in groups]


def mean_since(series: Series, onset: int) -> float:
    since = series.days >= onset
    return float(np.average(series.means[since], weights=series.precisions[since]))


def discreet(share: float, records: float) -> float:
    """A share that would stand for 1 to 9 people, on either side, is rounded to 0 or 10 of them."""
    smaller = min(share, 1 - share) * records
    rounded = round(smaller, -1) / records if smaller < 10 else min(share, 1 - share)
    return rounded if share <= 0.5 else 1 - rounded


def _is_passing(signal: Signal, step: Step) -> bool:
    """Where records come daily, a few days may be one firm's staff, or bloods still to come."""
    days, since = signal.series.days, signal.series.days >= step.onset
    daily = (~since & (days >= step.onset - 14)).sum() >= 3
    brief = since.sum() < 5 and signal.series.precisions[since].sum() < 1000
    glaring = signal.aspect == "location" and abs(step.size) >= 1.5
    return bool(daily and brief and not glaring)


def _describe(signal: Signal, step: Step) -> Shift:
    series = signal.series
    if signal.readings is not None:
        series = series._replace(means=signal.readings)
    unit = {"location": 1.0, "spread": PER_VARIANCE}.get(signal.aspect, PER_SHARE)
    found = mean_since(series, step.onset) / unit
    expected = found - float(step.contrast @ series.means) / unit
    if signal.aspect == "spread":
        expected = max(expected, 0.01)
    elif signal.aspect != "location":
        expected = min(max(expected, 0), 1)
        found = discreet(found, float(series.precisions[series.days >= step.onset].sum()))
    return Shift(
        signal.feature, signal.aspect, step, expected, found, signal.level, signal.positive
    )


def _together(one: Shift, other: Shift) -> bool:
    alike = (one.aspect == "missing") == (other.aspect == "missing")
    return alike and abs(one.step.onset - other.step.onset) <= SAME_CAUSE_DAYS


def _weigh(shifts: tuple[Shift, ...], checkups: Checkups, model: Incumbent) -> Cause:
    """Scores the records since the onset twice: as they are, and with the shifts undone."""
    onset = shifts[0].step.onset
    first, last = np.searchsorted(checkups.days, [onset, onset + RECENT_DAYS])
    before, since = checkups.features[:first], checkups.features[first:last]
    undone = since.with_columns(
        _undo(shift, since[shift.feature], before[shift.feature]) for shift in shifts
    )
    scores = trial_scores(model, pl.concat([since, undone]))
    real, ideal = scores[: len(since)], scores[len(since) :]
    return Cause(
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
    held = shift.found if risen else 1 - shift.found
    surplus = abs(shift.found - shift.expected) / max(held, 0.01)
    donors = before.filter(before.eq_missing(shift.level) != risen)
    if donors.is_empty():
        return values
    random = np.random.default_rng(0)
    chosen = (values.eq_missing(shift.level) == risen) & pl.Series(
        random.random(len(values)) < surplus
    )
    return values.zip_with(~chosen, donors.gather(random.integers(len(donors), size=len(values))))
