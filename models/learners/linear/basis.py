"""Features as columns of a linear model whose every fit is a compact scorecard.

A number becomes a linear spline: a column for each segment, rising by 1 from one knot to the next.
A category becomes a flag for each level. Either gets a flag for being missing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import NormalDist
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats, Indices, Sample, sorted_present
from riskward.models.scorecard.additive import Additive, Curve, Lookup

MAX_NORMAL_SCORE = 2.2
"""Knots are evenly spaced in normal scores out to here, since a lab's tails often matter most."""
LEVEL_COLUMNS = 500
"""The flags that all categories share. The rarest levels beyond them count as typical."""
MAX_QUANTILES = 1000
"""How many of a number's sorted values stand for its distribution."""
SHORT_BUFFER = 512
"""The elements in NumPy's buffer while a design is written. Its default is 8,192."""


@dataclass(frozen=True)
class LinearSpline:
    """A number's columns. All are 0 at the median, and for a missing value."""

    knots: Floats
    quantiles: Floats

    @classmethod
    def of(cls, values: Floats, count: int) -> Self:
        """Choose knots for at most `count` segments that span the values."""
        ordered = sorted_present(values)
        knots = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if len(knots) > count + 1:
            scores = np.linspace(-MAX_NORMAL_SCORE, MAX_NORMAL_SCORE, count + 1)[1:-1]
            shares = np.array([0, *map(NormalDist().cdf, scores), 1])
            knots = ordered[(shares * (len(ordered) - 1)).round().astype(int)]
        # Values that differ by rounding alone would make a segment too steep to store.
        knots = knots[np.append(True, np.diff(knots) > 1e-6 * (knots[-1] - knots[0]))]
        places = np.linspace(0, len(ordered) - 1, min(len(ordered), MAX_QUANTILES))
        return cls(knots, ordered[places.round().astype(int)])

    @property
    def width(self) -> int:
        """Return the number of columns."""
        return len(self.knots) - 1

    @cached_property
    def median(self) -> float:
        """Return the value that a missing one is taken for, before its own flag has a say."""
        return float(self.quantiles[len(self.quantiles) // 2])

    @cached_property
    def _geometry(self) -> Floats:
        """Return each segment's foot, head, point nearest the median, and slope.

        Values are measured from the median, and scaled to a range of 1.
        """
        edges = (self.knots - self.median) / self._extent
        feet, heads = edges[:-1], edges[1:]
        parts = [feet, heads, np.clip(0, feet, heads), 1 / np.diff(edges)]
        return np.array(parts, dtype=np.float32)[:, :, None]

    @property
    def _extent(self) -> float:
        return float(self.knots[-1] - self.knots[0]) or 1

    def write(self, values: Floats, out: Floats) -> None:
        """Fill `out`, which has a row for each segment."""
        feet, heads, at_median, slopes = self._geometry
        scaled = ((values - self.median) / self._extent).astype(np.float32)
        scaled[np.isnan(scaled)] = 0
        scaled.clip(feet, heads, out=out)
        out -= at_median
        out *= slopes

    def term(self, coefficients: Floats, missing: float) -> Curve:
        """Return the weighted sum of the columns."""
        contributions = np.append(0, coefficients.cumsum())
        contributions -= np.interp(self.median, self.knots, contributions)
        return Curve.through(self.knots, contributions, missing)


@dataclass(frozen=True)
class OneHot:
    """A category's columns."""

    flagged: Indices
    levels: int

    @property
    def width(self) -> int:
        """Return the number of columns."""
        return len(self.flagged)

    def write(self, values: Floats, out: Floats) -> None:
        """Fill `out`, which has a row for each flagged level."""
        out[:] = values == self.flagged[:, None]

    def term(self, coefficients: Floats, missing: float) -> Lookup:
        """Return the weighted sum of the columns."""
        contributions = np.zeros(self.levels)
        contributions[self.flagged] = coefficients
        return Lookup(contributions, missing)


@dataclass(frozen=True)
class Basis:
    """A design: the intercept's column, each feature's columns, then flags for being missing."""

    features: Sequence[LinearSpline | OneHot]
    with_missing: list[int]
    """The features that were ever missing."""

    @classmethod
    def of(cls, sample: Sample, segments: Sequence[int]) -> Self:
        """Build a sample's basis, with at most this many segments for each number."""
        missing = np.isnan(sample.values)
        counts = {
            column: np.bincount(sample.values[~missing[:, column], column].astype(np.intp))
            for column in np.flatnonzero(sample.levels).tolist()
        }
        padded = np.concatenate([np.zeros(LEVEL_COLUMNS + 1), *counts.values()])
        too_rare = np.sort(padded)[-LEVEL_COLUMNS - 1]
        features = [
            OneHot(np.flatnonzero(counts[column] > too_rare), sample.levels[column])
            if column in counts
            else LinearSpline.of(sample.values[:, column], segments[column])
            for column in range(sample.width)
        ]
        return cls(features, np.flatnonzero(missing.any(axis=0)).tolist())

    @cached_property
    def spans(self) -> list[slice]:
        """Return the slice of each feature's columns, and last that of the missing flags."""
        widths = [1, *(feature.width for feature in self.features), len(self.with_missing)]
        return [slice(start, stop) for start, stop in pairwise(np.cumsum(widths).tolist())]

    @property
    def width(self) -> int:
        """Return the number of columns, the intercept's included."""
        return int(self.spans[-1].stop)

    def design(self, values: Floats) -> Floats:
        """Return a row for each column of the basis, and a column for each record."""
        design = np.empty((self.width, len(values)), dtype=np.float32)
        design[0] = 1
        with np.errstate():
            # NumPy copies rows that are shorter than its buffer, which doubles the time.
            np.setbufsize(SHORT_BUFFER)
            for feature, span, column in zip(self.features, self.spans, values.T, strict=False):
                feature.write(column, design[span])
        design[self.spans[-1]] = np.isnan(values.T[self.with_missing])
        return design

    def model(self, coefficients: Floats) -> Additive:
        """Return the weighted sum of all columns."""
        missing = dict(zip(self.with_missing, coefficients[self.spans[-1]].tolist(), strict=True))
        terms = {
            column: feature.term(coefficients[span], missing.get(column, 0.0))
            for column, (feature, span) in enumerate(zip(self.features, self.spans, strict=False))
        }
        return Additive(float(coefficients[0]), terms)
