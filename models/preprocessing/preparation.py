"""Features as a learner needs them: filled and scaled, or as ranks for trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskward.config.methods import FillRule, Scaling
from riskward.models.data.sample import Floats, Indices, Sample
from riskward.models.scorecard.additive import Additive, Curve, Lookup

SKEWED = 1.0
"""From this skewness on, a long tail drags the mean away from the typical record."""
MAX_LEVELS = 50
"""A category's commonest levels get a column each. Any other level counts as missing."""


def fill_values(sample: Sample, rule: FillRule = "auto") -> Floats:
    """Return the value that stands in for a missing one in each column.

    A category gets its mode. Under `auto`, a number gets its mean unless it is skewed or has
    only two values, and then its median.
    """
    fills = np.zeros(sample.width)
    for column, values in enumerate(sample.values.T):
        filled = ~np.isnan(values)
        known, weights = values[filled], sample.weights[filled]
        if not len(known):
            continue
        if sample.levels[column]:
            fills[column] = np.bincount(known.astype(np.intp), weights).argmax()
        elif rule == "mean" or (rule == "auto" and _near_normal(known)):
            fills[column] = np.average(known, weights=weights)
        elif np.ptp(weights):
            fills[column] = np.quantile(known, 0.5, weights=weights, method="inverted_cdf")
        else:
            fills[column] = np.median(known)
    return fills


def _near_normal(values: Floats) -> bool:
    if ((values == values.min()) | (values == values.max())).all():
        return False
    standard = (values - values.mean()) / values.std()
    return bool(abs((standard * standard) @ standard / len(values)) < SKEWED)


@dataclass(frozen=True)
class Preparation:
    """A transform that fills missing values, one-hot encodes and scales. Arrays run by output."""

    owners: Indices
    """The feature that it comes from."""
    levels: Floats
    """The level that it marks; NaN for a number."""
    fills: Floats
    centres: Floats
    scales: Floats

    @classmethod
    def of(cls, sample: Sample, fill: FillRule = "auto", scale: Scaling = "standard") -> Self:
        """Learn from training records."""
        marked = [
            _commonest(values) if count else [np.nan]
            for values, count in zip(sample.values.T, sample.levels, strict=True)
        ]
        owners = np.repeat(np.arange(sample.width), [len(levels) for levels in marked])
        levels = np.concatenate([[], *marked])
        fills = fill_values(sample, fill)[owners]
        ones = np.ones(len(owners))
        matrix = cls(owners, levels, fills, 0 * ones, ones)(sample.values)
        ranges = np.ptp(matrix, axis=0)
        if scale == "standard":
            centres, scales = matrix.mean(axis=0), matrix.std(axis=0)
        else:
            centres, scales = matrix.min(axis=0), ranges
        # An endless scale turns a constant into 0, whatever its units and its later values.
        return cls(owners, levels, fills, centres, np.where(ranges > 0, scales, np.inf))

    def __call__(self, values: Floats) -> Floats:
        matrix = values[:, self.owners]
        matrix = np.where(np.isnan(matrix), self.fills, matrix)
        for feature in np.unique(self.owners[~np.isnan(self.levels)]):
            own = self.owners == feature
            marks = matrix[:, own] == self.levels[own]
            marks[~marks.any(axis=1)] = self.fills[own] == self.levels[own]
            matrix[:, own] = marks
        return (matrix - self.centres) / self.scales

    def linear(self, intercept: float, slopes: Floats, level_counts: Indices) -> Additive:
        """Return a linear model of the prepared columns, as one term for each feature."""
        slopes = slopes / self.scales
        terms: dict[int, Curve | Lookup] = {}
        for feature in np.unique(self.owners).tolist():
            own = self.owners == feature
            slope, centre, fill = slopes[own], self.centres[own], self.fills[own][0]
            if level_counts[feature]:
                missing = float(slope @ ((self.levels[own] == fill) - centre))
                by_level = np.full(level_counts[feature], missing)
                by_level[self.levels[own].astype(np.intp)] = slope - slope @ centre
                terms[feature] = Lookup(by_level, missing)
            else:
                missing = float(slope @ (fill - centre))
                terms[feature] = Curve.quadratic([0, slope[0], 0], float(centre[0]), missing)
        return Additive(intercept, terms)


def _commonest(values: Floats) -> list[float]:
    seen, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return sorted(seen[np.argsort(-counts, kind="stable")[:MAX_LEVELS]].tolist())


@dataclass(frozen=True)
class Ranks:
    """A transform of numbers to their rank among the training values. Categories stay levels.

    So units cannot move a split. A tree breaks a tie between two splits by column order, so the
    columns are put in an order that depends on their content alone. Missing stays missing.
    """

    order: list[int]
    seen: dict[int, Floats]
    """By number, its distinct training values."""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        """Learn from training records."""
        seen = {
            column: np.unique(values[~np.isnan(values)])
            for column, values in enumerate(sample.values.T)
            if not sample.levels[column]
        }
        ranks = cls(list(range(sample.width)), seen)(sample.values)
        return cls(sorted(range(sample.width), key=lambda at: ranks[:, at].tobytes()), seen)

    def __call__(self, values: Floats) -> Floats:
        ranks = values.copy(order="F")
        for column, seen in self.seen.items():
            filled = ~np.isnan(values[:, column])
            known = values[filled, column]
            ranks[filled, column] = seen.searchsorted(known) + seen.searchsorted(known, "right")
        return ranks[:, self.order]
