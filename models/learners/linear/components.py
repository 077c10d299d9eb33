"""The components of a term: mostly a trend, and a little curvature."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.learners.linear.basis import Basis, LinearSpline, OneHot

TREND, NONLINEAR, MISSING = range(3)
FLAG = 2.0
"""A yes-or-no feature counts as a number two standard deviations apart (Gelman, 2008)."""


class Group(NamedTuple):
    """A feature's components of one kind."""

    matrix: Floats
    """A row for each component, and a column for each of the basis's columns in `span`."""
    span: slice
    kind: int
    feature: int


class Components:
    """A set of combinations of a basis's columns. Those of one kind share a prior variance."""

    def __init__(self, groups: list[Group], width: int) -> None:
        self.groups = [group for group in groups if len(group.matrix)]
        counts = [len(group.matrix) for group in self.groups]
        self.kinds = np.array([group.kind for group in self.groups], int).repeat(counts)
        self.features = np.array([group.feature for group in self.groups], int).repeat(counts)
        self._rows = list(starmap(slice, pairwise(accumulate(counts, initial=0))))
        self.matrix = np.zeros((len(self.kinds), width))
        """A row for each component."""
        for group, rows in zip(self.groups, self._rows, strict=True):
            self.matrix[rows, group.span] = group.matrix

    @classmethod
    def of(cls, basis: Basis, nonlinear: Sequence[int]) -> Self:
        """Build a basis's components, with at most this many nonlinear ones for each number."""
        groups = []
        for column, (feature, span) in enumerate(zip(basis.features, basis.spans, strict=False)):
            if isinstance(feature, OneHot):
                # Scaled so that two levels differ as a flag's values do.
                groups.append(Group(np.eye(feature.width) * (FLAG / 2**0.5), span, TREND, column))
            elif feature.width:
                trend, curves = _spline_components(feature)
                groups.append(Group(trend, span, TREND, column))
                groups.append(Group(curves[: nonlinear[column]], span, NONLINEAR, column))
        for place, column in enumerate(basis.with_missing, start=basis.spans[-1].start):
            groups.append(Group(np.array([[FLAG]]), slice(place, place + 1), MISSING, column))
        return cls(groups, basis.width)

    def without_nonlinear(self) -> Self:
        """Return the trends and the missing flags alone."""
        kept = [group for group in self.groups if group.kind != NONLINEAR]
        return type(self)(kept, self.matrix.shape[1])

    def __matmul__(self, columns: Floats) -> Floats:
        """Return `matrix @ columns`, without the work on zeros."""
        product = np.empty((len(self.kinds), columns.shape[1]), columns.dtype)
        for group, rows in zip(self.groups, self._rows, strict=True):
            np.dot(group.matrix.astype(columns.dtype), columns[group.span], out=product[rows])
        return product


def _spline_components(spline: LinearSpline) -> tuple[Floats, Floats]:
    """Return the trend, and the nonlinear components from the broadest to the finest.

    The trend lies halfway between the value and its normal score, which tames a skewed lab yet
    keeps some of its scale. The others are the principal components of a random walk along it.
    """
    if spline.width == 1 and (spline.quantiles == spline.knots[:, None]).any(axis=0).all():
        return np.array([[FLAG]]), np.empty((0, 1))
    quantiles = np.concatenate([spline.knots[:1], spline.quantiles, spline.knots[-1:]])
    columns = np.empty((spline.width, len(quantiles)))
    spline.write(quantiles, columns)
    columns -= columns.mean(axis=1, keepdims=True)
    covariance = columns @ columns.T / len(quantiles)

    def standard(rises: Floats) -> Floats:
        return np.divide(rises, sqrt(rises @ covariance @ rises), dtype=float)

    ranks = quantiles.searchsorted(spline.knots) + quantiles.searchsorted(spline.knots, "right")
    scores = list(map(NormalDist().inv_cdf, (ranks / 2 / len(quantiles)).tolist()))
    trend = standard(standard(np.diff(spline.knots)) + standard(np.diff(scores)))
    steps = np.sqrt(trend)
    spreads, directions = np.linalg.eigh(covariance * np.outer(steps, steps))
    return trend[None], directions.T[-2::-1] * steps / np.sqrt(spreads[-1])
