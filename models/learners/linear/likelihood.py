"""The logistic log-likelihood as a quadratic, on which a fit costs the same at any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats, Indices, Sample
from riskward.models.learners.linear.basis import Basis
from riskward.models.metrics.logistic import expit

BLOCK = 4096
"""The most records expanded at a time, which bounds the memory."""
CHEAP_WIDTH = 160
"""The Hessian's time grows with the square of the columns. Of a wider basis it is taken from a
draw of the records that costs as much. The gradient stays exact, so a fit hardly changes."""
RECORDS_PER_COLUMN = 20
"""The fewest in that draw."""


@dataclass(frozen=True)
class QuadraticLikelihood:
    """A log-likelihood near some fit: `linear @ c - c @ hessian @ c / 2` plus a constant.

    The intercept is solved for, so its row and column are 0 and `with_intercept` puts it back.
    """

    hessian: Floats
    linear: Floats
    means: Floats
    mean_logit: float

    @classmethod
    def of(cls, hessian: Floats, gradient: Floats, point: Floats) -> Self:
        """Build it from the derivatives at a point, with the intercept's first."""
        linear = gradient + hessian @ point
        means = hessian[0] / hessian[0, 0]
        centred = hessian - np.outer(means, hessian[0])
        return cls(centred, linear - means * linear[0], means, float(linear[0] / hessian[0, 0]))

    @classmethod
    def near(cls, coefficients: Floats, basis: Basis, sample: Sample) -> Self:
        """Expand the whole sample's log-likelihood around these coefficients."""
        hessian, gradient = np.zeros((basis.width, basis.width)), np.zeros(basis.width)
        share = max(
            (CHEAP_WIDTH / basis.width) ** 2, RECORDS_PER_COLUMN * basis.width / len(sample)
        )
        for rows, design in blocks(basis, sample.values):
            risks = expit((coefficients.astype(np.float32) @ design).astype(np.float64))
            weights = sample.weights[rows]
            gradient += design @ (weights * (sample.labels[rows] - risks)).astype(np.float32)
            hessian += hessian_of(design, risks, weights, share)
        return cls.of(hessian, gradient, coefficients)

    def with_intercept(self, coefficients: Floats) -> Floats:
        """Return the coefficients with the intercept that suits them."""
        return np.append(self.mean_logit - self.means[1:] @ coefficients[1:], coefficients[1:])


def blocks(basis: Basis, values: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield the records' rows and their design, a block at a time."""
    # Even sizes, since NumPy is slower on the short rows of a small last block.
    edges = np.linspace(0, len(values), -(-len(values) // BLOCK) + 1, dtype=int)
    for rows in starmap(slice, pairwise(edges)):
        yield rows, basis.design(values[rows])


def hessian_of(design: Floats, risks: Floats, weights: Floats, share: float) -> Floats:
    """Return the log-likelihood's Hessian at these risks, from about this share of the records."""
    # The floor keeps single precision clear of subnormal numbers, which are very slow.
    information: Floats = (weights * np.maximum(risks * (1 - risks), 1e-7)).astype(np.float32)
    if share < 0.5:  # Drawing more would take as long as it saves.
        drawn, chances = _by_leverage(design, information, share)
        design, information = design.take(drawn, axis=1), information[drawn] / chances
    scaled = design * np.sqrt(information, dtype=np.float32)
    return scaled @ scaled.T


def _by_leverage(design: Floats, information: Floats, share: float) -> tuple[Indices, Floats]:
    """Return a systematic draw of records, and each one's chance.

    That chance follows the record's part in the columns' sums, so a rare level is not missed.
    """
    squares = np.square(design)
    leverage = 1 / (squares @ information + 1e-12) @ squares * information
    chances = np.minimum(leverage * (share / leverage.mean(dtype=np.float64)), 1)
    drawn = np.flatnonzero(np.diff(chances.cumsum().round(), prepend=0))
    return drawn, chances[drawn]
