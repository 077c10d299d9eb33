"""Which features have changed, how, and since when."""

from collections.abc import Collection
from dataclasses import dataclass
from statistics import NormalDist

from riskward.models.monitoring.series import mean_since
from riskward.models.monitoring.signals import PER_SHARE, PER_VARIANCE, Aspect, Signal
from riskward.models.monitoring.steps import Step, find_step

FALSE_ALARMS = 0.1
"""A year, over all features, were sampling error the only noise that the test allows for."""
LOOKS = 50
"""A year of nightly tests is worth about this many independent ones."""
MIN_TESTS = 30
"""A site with few features is not worth more false alarms for each."""
MIN_RECORDS = 30

Topic = tuple[str, bool]
"""A feature, with True if an alert is about its missing values and False if about its readings."""


@dataclass(frozen=True)
class Shift:
    """A step in one aspect of a feature."""

    feature: str
    aspect: Aspect
    step: Step
    expected: float
    found: float
    """With `expected`: mean readings, shares, or the variances of normal scores."""
    level: str | float | None
    positive: bool


def topic_of(each: Signal | Shift) -> Topic:
    """Return what an alert on this signal or shift would be about."""
    return each.feature, each.aspect == "missing"


def critical_z(tests: int, false_alarms: float) -> float:
    """Return the Bonferroni threshold that gives so many false alarms a year over all tests."""
    return -NormalDist().inv_cdf(false_alarms / (2 * LOOKS * tests))


def find_shifts(
    signals: list[Signal], since: int, alerted: Collection[Topic], tests: int = 0
) -> list[Shift]:
    """Return at most one shift in each feature's values, and one in how often it is missing.

    `tests` is the number of signals that these were picked from.
    """
    critical = critical_z(max(len(signals), tests, MIN_TESTS), FALSE_ALARMS)
    found: dict[Topic, Shift] = {}
    for signal in signals:
        topic = topic_of(signal)
        rival = found.get(topic)
        if rival and signal.aspect == "spread":
            continue
        step = find_step(
            signal.series,
            critical=critical,
            since=since,
            least=MIN_RECORDS,
            standing=topic in alerted,
        )
        if not step or _is_transient(signal, step):
            continue
        if not rival or step.size > rival.step.size:  # Of a category's levels, the one that rose.
            found[topic] = _describe(signal, step)
    return list(found.values())


def blur_small_share(share: float, records: float) -> float:
    """Round a share that would stand for 1 to 9 people, on either side, to 0 or 10 of them."""
    smaller = min(share, 1 - share) * records
    rounded = round(smaller, -1) / records if smaller < 10 else min(share, 1 - share)
    return rounded if share <= 0.5 else 1 - rounded


def _is_transient(signal: Signal, step: Step) -> bool:
    """Tell whether a step is so brief that it may be one firm's staff, or bloods still to come."""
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
        found = blur_small_share(found, float(series.precisions[series.days >= step.onset].sum()))
    return Shift(
        signal.feature, signal.aspect, step, expected, found, signal.level, signal.positive
    )
