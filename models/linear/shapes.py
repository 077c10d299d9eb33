"""The shapes that a term is expected to take: mostly a trend, and a little of some bends."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Self

import numpy as np

from riskward.models.linear.basis import Basis, LevelFlags, Ramps
from riskward.models.sample import Flags, Floats, Indices

TREND, BEND, GAP = range(3)
FLAG = 2.0
"""A yes-or-no feature counts as a number two standard deviations apart (Gelman, 2008)."""


@dataclass(frozen=True)
class Shapes:
    """Combinations of a basis's columns, scaled so that those of a kind deserve equal doubt."""

    matrix: Floats
    """A row for each shape."""
    kinds: Indices
    features: Indices

    @classmethod
    def of(cls, basis: Basis, bends: Sequence[int]) -> Self:
        """With at most this many bends for each number."""
        blocks = []
        for column, (feature, span) in enumerate(zip(basis.features, basis.spans, strict=False)):
            if isinstance(feature, LevelFlags):
                blocks.append((_level_shapes(feature.width), span, TREND, column))
            elif feature.width:
                trend, bent = _number_shapes(feature)
                blocks += [
                    (trend, span, TREND, column),
                    (bent[: bends[column]], span, BEND, column),
                ]
        for place, column in enumerate(basis.gappy, start=basis.spans[-1].start):
            blocks.append((np.array([[FLAG]]), slice(place, place + 1), GAP, column))
        counts = [len(block) for block, *_ in blocks]
        matrix = np.zeros((sum(counts), basis.width))
        for (block, span, _, _), stop in zip(blocks, np.cumsum(counts), strict=True):
            matrix[stop - len(block) : stop, span] = block
        kinds, features = np.array([block[2:] for block in blocks], int).reshape(-1, 2).T
        return cls(matrix, kinds.repeat(counts), features.repeat(counts))

    def only(self, kept: Flags) -> Self:
        """These of the shapes."""
        return type(self)(self.matrix[kept], self.kinds[kept], self.features[kept])


def _level_shapes(width: int) -> Floats:
    """Any two levels are expected to differ as much as a flag's two values."""
    return np.eye(width) * (FLAG / 2**0.5)


def _number_shapes(ramps: Ramps) -> tuple[Floats, Floats]:
    """The trend, and the bends from the broadest to the finest.

    The trend lies halfway between the value and its normal score, which tames a skewed lab yet
    keeps some of its scale. The bends are the principal components of a random walk along it.
    """
    if ramps.width == 1 and np.isin(ramps.sketch, ramps.knots).all():
        return np.array([[FLAG]]), np.empty((0, 1))
    sketch = np.concatenate([ramps.knots[:1], ramps.sketch, ramps.knots[-1:]])
    columns = np.empty((ramps.width, len(sketch)))
    ramps.write(sketch, columns)
    columns -= columns.mean(axis=1, keepdims=True)
    covariance = columns @ columns.T / len(sketch)

    def standard(rises: Floats) -> Floats:
        return np.divide(rises, sqrt(rises @ covariance @ rises), dtype=float)

    ranks = sketch.searchsorted(ramps.knots) + sketch.searchsorted(ramps.knots, "right")
    scores = [NormalDist().inv_cdf(rank / 2 / len(sketch)) for rank in ranks.tolist()]
    trend = standard(standard(np.diff(ramps.knots)) + standard(np.diff(scores)))
    steps = np.sqrt(trend)
    spreads, directions = np.linalg.eigh(covariance * np.outer(steps, steps))
    return trend[None], directions.T[-2::-1] * steps / np.sqrt(spreads[-1])
