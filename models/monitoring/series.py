"""A daily series, and how it moves when nothing is wrong.

It is a Gaussian process: a level, a yearly cycle, a wobble that lasts weeks, noise that a day's
records share, and sampling error.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskward.models.data.sample import Floats
from riskward.types.alert import RECENT_DAYS

Days = NDArray[np.int64]

YEAR = 365.25
MONTH = 30
# The sizes of (the yearly wave, a calendar effect of any shape) and of (the wobble, a day's own
# noise), each with the log odds against it. A series is judged under the likeliest two.
SEASONS = ((0.15, 0.02, 0), (0.45, 0.04, 3), (0.2, 0.2, 5))
NOISES = ((0.025, 0.03, 0), (0.03, 0.15, 3), (0.1, 0.08, 3), (0.1, 0.35, 6), (0.3, 0.2, 8))


class DailySeries(NamedTuple):
    """A mean for each day, in order, with the inverse of its sampling variance."""

    days: Days
    means: Floats
    precisions: Floats


class Blocks(NamedTuple):
    """A series pooled into blocks of days, which are wider the older they are."""

    member: Days
    starts: Days
    means: Floats
    precisions: Floats
    apart: Floats
    shared: Floats
    """The part of a day's own noise that does not average out in the block."""


def sums(member: Days, values: Floats, groups: int = 0) -> Floats:
    """Return the total of the values in each group."""
    return np.bincount(member, values, groups).astype(np.float64, copy=False)


def pool(series: DailySeries, recent_width: int) -> Blocks:
    """Pool the days into blocks, so that years of them make a small covariance matrix."""
    days, means, precisions = series
    age = days[-1] - days
    width = np.select([age < 7, age < RECENT_DAYS, age < 360], [1, recent_width, 15], MONTH)
    _, first, member = np.unique(age % width - age, return_index=True, return_inverse=True)
    total = sums(member, precisions)
    shares = precisions / total[member]
    middles = sums(member, shares * days)
    apart = np.abs(middles[:, None] - middles)
    pooled = sums(member, shares * means)
    return Blocks(member, days[first], pooled, total, apart, sums(member, shares**2))


def covariance_of(blocks: Blocks, season: int, noise: int) -> Floats:
    """Return the blocks' covariance under one of `SEASONS` and one of `NOISES`."""
    (wave, calendar, _), (wobble, daily, _) = SEASONS[season], NOISES[noise]
    phase = np.cos(2 * np.pi * blocks.apart / YEAR)
    covariance: Floats = (
        wave**2 * (phase + 0.08 * (2 * phase**2 - 1))
        + calendar**2 * np.exp(-3 * np.sqrt(2 - 2 * phase))
        + wobble**2 * np.exp(-blocks.apart / MONTH)
        + np.diag(daily**2 * blocks.shared + 1 / blocks.precisions)
    )
    return covariance


def mean_since(series: DailySeries, onset: int) -> float:
    """Return the precision-weighted mean from a day on."""
    since = series.days >= onset
    return float(np.average(series.means[since], weights=series.precisions[since]))
