"""Each way that a feature can change, as a daily series whose records have a variance near 1.

Numbers become normal scores, so that skew, outliers and units do not matter. A share is doubled,
so that the smallest step worth telling is 12.5 points.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
import polars as pl

from riskward.models.data.sample import Floats
from riskward.models.monitoring.series import DailySeries, Days
from riskward.types.monitoring import Checkups

Aspect = Literal["location", "spread", "level", "missing"]

PER_SHARE = 2.0
PER_VARIANCE = 0.5
"""So that the smallest step worth telling is a spread about a quarter wider or narrower."""
KNOTS = (np.arange(64) + 0.5) / 64
NORMAL_SCORES = np.array([NormalDist().inv_cdf(share) for share in KNOTS])
MAX_LEVELS = 8
"""The commonest levels are followed. A number with no more values than this is a code or grade."""
RAREST_LEVEL = 30
"""A level on fewer records could point to a person, so it is never named."""


@dataclass(frozen=True)
class Signal:
    """One aspect of one feature, day by day."""

    feature: str
    aspect: Aspect
    series: DailySeries
    level: str | float | None = None
    readings: Floats | None = None
    """For a location, the daily means in the feature's own units."""
    positive: bool = False
    """Whether no reading is below zero, so that a change can be told as a percentage."""


def signals(checkups: Checkups) -> list[Signal]:
    """Return every signal of every feature."""
    dates, counts = np.unique(checkups.days, return_counts=True)
    return [signal for values in checkups.features for signal in _signals(values, dates, counts)]


def without_outliers(numbers: Floats, quantiles: Floats) -> Floats:
    """Clip typing errors, and leave room for any real shift."""
    span = quantiles[-1] - quantiles[0]
    pulled_in: Floats = np.clip(numbers, quantiles[0] - span, quantiles[-1] + span)
    return pulled_in


def knots(numbers: Floats) -> Floats:
    """Return the numbers' quantiles at `KNOTS`, from a subsample if they are many."""
    some = np.sort(numbers[:: 1 + len(numbers) // 10_000])
    return some.take((KNOTS * len(some)).astype(np.intp))


def common_levels(values: pl.Series) -> list[Any]:
    """Return the commonest levels that are not too rare to name."""
    counts = values.alias("level").value_counts().sort("count", "level", descending=True)
    return counts.filter(pl.col("count") >= RAREST_LEVEL)["level"].head(MAX_LEVELS).to_list()


def _signals(values: pl.Series, dates: Days, counts: Days) -> Iterator[Signal]:
    if values.has_nulls():
        missing = _daily(dates, counts, values.is_null().to_numpy().astype(float))
        yield Signal(values.name, "missing", missing._replace(means=PER_SHARE * missing.means))
        filled = np.rint((1 - missing.means) * counts).astype(np.int64)
        values, dates, counts = values.drop_nulls(), dates[filled > 0], filled[filled > 0]
    if values.is_empty():
        return
    # The first records mostly settle it.
    parts = values.head(100), values
    if values.dtype.is_numeric() and any(part.n_unique() > MAX_LEVELS for part in parts):
        yield from _number_signals(values.name, values.to_numpy(), dates, counts)
        return
    for level in common_levels(values):
        series = _daily(dates, counts, PER_SHARE * (values == level).to_numpy())
        yield Signal(values.name, "level", series, level)


def _number_signals(feature: str, numbers: Floats, dates: Days, counts: Days) -> Iterator[Signal]:
    quantiles = knots(numbers)
    distinct, tied = np.unique(quantiles, return_inverse=True)
    scores = np.interp(numbers, distinct, np.bincount(tied, NORMAL_SCORES) / np.bincount(tied))
    days, means, sizes = location = _daily(dates, counts, scores)
    readings = _daily(dates, counts, without_outliers(numbers, quantiles)).means
    yield Signal(feature, "location", location, readings=readings, positive=bool(quantiles[0] >= 0))
    # Within a day, so that a move of the mean is not taken for a wider spread.
    squares = (_daily(dates, counts, scores**2).means - means**2) * sizes
    several = sizes > 1
    freedom = sizes[several] - 1
    spread = DailySeries(days[several], PER_VARIANCE * squares[several] / freedom, freedom)
    yield Signal(feature, "spread", spread)


def _daily(dates: Days, counts: Days, values: Floats) -> DailySeries:
    """Return the daily means of values that are in order of day, `counts` to each date."""
    totals = np.add.reduceat(values, np.cumsum(counts) - counts)
    return DailySeries(dates, totals / counts, counts.astype(float))
