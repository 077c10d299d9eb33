"""Features as columns of a linear model whose every fit is a compact scorecard.

A number becomes ramps, each rising by 1 from one knot to the next. A category becomes a flag for
each level. Either gets a flag for being missing. Any weighted sum of these is a scorecard.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from statistics import NormalDist
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats, Indices, Sample, in_order
from riskward.models.scorecard.additive import Additive, Curve, Lookup

REACH = 2.2
"""Knots are evenly spaced in normal scores out to here, since a lab's tails often matter most."""
LEVEL_COLUMNS = 500
"""The flags that all categories share. The rarest levels beyond them count as typical."""
SKETCH = 1000
"""How many of a number's sorted values stand for its distribution."""


@cache
def _shares_below_knots(ramps: int) -> Floats:
    scores = np.linspace(-REACH, REACH, ramps + 1)[1:-1]
    return np.array([0, *map(NormalDist().cdf, scores), 1])


@dataclass(frozen=True)
class Ramps:
    """A number's columns. All are 0 at the median, and for a missing value."""

    knots: Floats
    sketch: Floats

    @classmethod
    def of(cls, values: Floats, count: int) -> Self:
        """At most `count` ramps that span the values."""
        ordered = in_order(values)
        knots = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if len(knots) > count + 1:
            knots = ordered[(_shares_below_knots(count) * (len(ordered) - 1)).round().astype(int)]
        # Values that differ by rounding alone would make a ramp too steep to store.
        knots = knots[np.append(True, np.diff(knots) > 1e-6 * (knots[-1] - knots[0]))]
        places = np.linspace(0, len(ordered) - 1, min(len(ordered), SKETCH))
        return cls(knots, ordered[places.round().astype(int)])

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.knots) - 1

    @cached_property
    def median(self) -> float:
        """The value that a missing one is taken for, before its own flag has a say."""
        return float(self.sketch[len(self.sketch) // 2])

    @cached_property
    def _geometry(self) -> Floats:
        """For each ramp, its slope and its floor, with the values scaled to a range of 1."""
        gaps = np.diff(self.knots)
        unclipped = (self.median - self.knots[:-1]) / gaps
        parts = [np.ptp(self.knots) / gaps, unclipped, unclipped.clip(0, 1)]
        return np.array(parts, dtype=np.float32)[:, :, None]

    def write(self, values: Floats, out: Floats) -> None:
        """Fill `out`, which has a row for each ramp."""
        slope, unclipped, at_median = self._geometry
        extent = self.knots[-1] - self.knots[0] or 1
        scaled = ((values - self.median) / extent).astype(np.float32)
        scaled[np.isnan(scaled)] = 0
        np.multiply(scaled, slope, out=out)
        out += unclipped
        out.clip(0, 1, out=out)
        out -= at_median

    def term(self, coefficients: Floats, missing: float) -> Curve:
        """The weighted sum of the columns."""
        heights = np.append(0, coefficients.cumsum())
        heights -= np.interp(self.median, self.knots, heights)
        return Curve.through(self.knots, heights, missing)


@dataclass(frozen=True)
class LevelFlags:
    """A category's columns."""

    flagged: Indices
    levels: int

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.flagged)

    def write(self, values: Floats, out: Floats) -> None:
        """Fill `out`, which has a row for each flagged level."""
        out[:] = values == self.flagged[:, None]

    def term(self, coefficients: Floats, missing: float) -> Lookup:
        """The weighted sum of the columns."""
        heights = np.zeros(self.levels)
        heights[self.flagged] = coefficients
        return Lookup(heights, missing)


@dataclass(frozen=True)
class Basis:
    """The intercept's column, then each feature's columns, then the flags for being missing."""

    features: Sequence[Ramps | LevelFlags]
    gappy: list[int]
    """The features that were ever missing."""

    @classmethod
    def of(cls, sample: Sample, ramps: Sequence[int]) -> Self:
        """With at most this many ramps for each number."""
        missing = np.isnan(sample.values)
        counts = {
            column: np.bincount(sample.values[~missing[:, column], column].astype(np.intp))
            for column in np.flatnonzero(sample.levels).tolist()
        }
        padded = np.concatenate([np.zeros(LEVEL_COLUMNS + 1), *counts.values()])
        too_rare = np.sort(padded)[-LEVEL_COLUMNS - 1]
        features = [
            LevelFlags(np.flatnonzero(counts[column] > too_rare), sample.levels[column])
            if column in counts
            else Ramps.of(sample.values[:, column], ramps[column])
            for column in range(sample.width)
        ]
        return cls(features, np.flatnonzero(missing.any(axis=0)).tolist())

    @cached_property
    def spans(self) -> list[slice]:
        """Where each feature's columns are, and last where the flags for being missing are."""
        widths = [1, *(feature.width for feature in self.features), len(self.gappy)]
        return [slice(start, stop) for start, stop in pairwise(np.cumsum(widths).tolist())]

    @property
    def width(self) -> int:
        """The number of columns, the intercept's included."""
        return int(self.spans[-1].stop)

    def design(self, values: Floats) -> Floats:
        """A row for each column of the basis, and a column for each record."""
        design = np.empty((self.width, len(values)), dtype=np.float32)
        design[0] = 1
        for feature, span, column in zip(self.features, self.spans, values.T, strict=False):
            feature.write(column, design[span])
        design[self.spans[-1]] = np.isnan(values.T[self.gappy])
        return design

    def model(self, coefficients: Floats) -> Additive:
        """The weighted sum of all columns."""
        missing = dict(zip(self.gappy, coefficients[self.spans[-1]].tolist(), strict=True))
        terms = {
            column: feature.term(coefficients[span], missing.get(column, 0.0))
            for column, (feature, span) in enumerate(zip(self.features, self.spans, strict=False))
        }
        return Additive(float(coefficients[0]), terms)
