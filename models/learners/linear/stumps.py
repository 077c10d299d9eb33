"""Boosted stumps, each a ramp or a flag of the basis."""

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.learners.linear.basis import Basis, Ramps
from riskward.models.learners.linear.likelihood import Quadratic

ROUNDS = 60
"""Each is a full step, so they do the work of 600 at a learning rate of 0.1."""
DAMPING = 5.0
"""Added to each stump's curvature, so that one which few records reach moves little."""


def boost(likelihood: Quadratic, basis: Basis) -> Floats:
    """The basis's coefficients.

    Boosting with random cuts picks a good stump each round, and not always the best. This takes
    the average of such rounds: every stump moves, by a share that grows steeply with its gain.
    So it needs no seed, and a few new records cannot tip it.
    """
    curvature, width = likelihood.curvature, basis.width
    # A stump is a column, plus `side` times a flag for being missing.
    column, flag, side = np.array([(each, 0, 0) for each in range(width)] + _turned(basis)).T
    own = curvature.diagonal()
    stiffness = own[column] + side**2 * own[flag] + 2 * side * curvature[column, flag] + DAMPING
    coefficients = np.zeros(width)
    for _ in range(ROUNDS):
        slopes = likelihood.pull - curvature @ coefficients
        gradient = slopes[column] + side * slopes[flag]
        gains = gradient**2 / stiffness
        if not gains.any():
            break
        shares = (gains / gains.max()) ** 2
        steps = shares / shares.sum() * gradient / stiffness
        coefficients += np.bincount(column, steps, width) + np.bincount(flag, side * steps, width)
    return likelihood.completed(coefficients)


def _turned(basis: Basis) -> list[tuple[int, int, int]]:
    """A ramp sends missing values the median's way. These stumps send them the other way."""
    return [
        (basis.spans[column].start + ramp, flag, 1 if foot >= feature.median else -1)
        for flag, column in enumerate(basis.gappy, start=basis.spans[-1].start)
        if isinstance(feature := basis.features[column], Ramps)
        for ramp, foot in enumerate(feature.knots[:-1].tolist())
    ]
