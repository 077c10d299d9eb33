"""The shapes that a term is expected to take: mostly a trend, and a little of some bends."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.learners.linear.basis import Basis, LevelFlags, Ramps

TREND, BEND, GAP = range(3)
FLAG = 2.0
"""A yes-or-no feature counts as a number two standard deviations apart (Gelman, 2008)."""


class Group(NamedTuple):
    """One feature's shapes of one kind."""

    matrix: Floats
    """A row for each shape, and a column for each of the basis's columns in `span`."""
    span: slice
    kind: int
    feature: int


class Shapes:
    """Combinations of a basis's columns, scaled so that those of a kind deserve equal doubt."""

    def __init__(self, groups: list[Group], width: int) -> None:
        self.groups = [group for group in groups if len(group.matrix)]
        counts = [len(group.matrix) for group in self.groups]
        self.kinds = np.array([group.kind for group in self.groups], int).repeat(counts)
        self.features = np.array([group.feature for group in self.groups], int).repeat(counts)
        self._rows = list(starmap(slice, pairwise(accumulate(counts, initial=0))))
        self.matrix = np.zeros((len(self.kinds), width))
        """A row for each shape."""
        for group, rows in zip(self.groups, self._rows, strict=True):
            self.matrix[rows, group.span] = group.matrix

    @classmethod
    def of(cls, basis: Basis, bends: Sequence[int]) -> Self:
        """With at most this many bends for each number."""
        groups = []
        for column, (feature, span) in enumerate(zip(basis.features, basis.spans, strict=False)):
            if isinstance(feature, LevelFlags):
                groups.append(Group(_level_shapes(feature.width), span, TREND, column))
            elif feature.width:
                trend, bent = _number_shapes(feature)
                groups.append(Group(trend, span, TREND, column))
                groups.append(Group(bent[: bends[column]], span, BEND, column))
        for place, column in enumerate(basis.gappy, start=basis.spans[-1].start):
            groups.append(Group(np.array([[FLAG]]), slice(place, place + 1), GAP, column))
        return cls(groups, basis.width)

    def unbent(self) -> Self:
        """Without the bends."""
        kept = [group for group in self.groups if group.kind != BEND]
        return type(self)(kept, self.matrix.shape[1])

    def __matmul__(self, columns: Floats) -> Floats:
        """The same as `matrix @ columns`, without the work on zeros."""
        product = np.empty((len(self.kinds), columns.shape[1]), columns.dtype)
        for group, rows in zip(self.groups, self._rows, strict=True):
            np.dot(group.matrix.astype(columns.dtype), columns[group.span], out=product[rows])
        return product


def _level_shapes(width: int) -> Floats:
    """Any two levels are expected to differ as much as a flag's two values."""
    return np.eye(width) * (FLAG / 2**0.5)


def _number_shapes(ramps: Ramps) -> tuple[Floats, Floats]:
    """The trend, and the bends from the broadest to the finest.

    The trend lies halfway between the value and its normal score, which tames a skewed lab yet
    keeps some of its scale. The bends are the principal components of a random walk along it.
    """
    if ramps.width == 1 and (ramps.sketch == ramps.knots[:, None]).any(axis=0).all():
        return np.array([[FLAG]]), np.empty((0, 1))
    sketch = np.concatenate([ramps.knots[:1], ramps.sketch, ramps.knots[-1:]])
    columns = np.empty((ramps.width, len(sketch)))
    ramps.write(sketch, columns)
    columns -= columns.mean(axis=1, keepdims=True)
    covariance = columns @ columns.T / len(sketch)

    def standard(rises: Floats) -> Floats:
        return np.divide(rises, sqrt(rises @ covariance @ rises), dtype=float)

    ranks = sketch.searchsorted(ramps.knots) + sketch.searchsorted(ramps.knots, "right")
    scores = list(map(NormalDist().inv_cdf, (ranks / 2 / len(sketch)).tolist()))
    trend = standard(standard(np.diff(ramps.knots)) + standard(np.diff(scores)))
    steps = np.sqrt(trend)
    spreads, directions = np.linalg.eigh(covariance * np.outer(steps, steps))
    return trend[None], directions.T[-2::-1] * steps / np.sqrt(spreads[-1])
