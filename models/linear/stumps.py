"""Boosted stumps, each a ramp or a flag of the basis."""

import numpy as np

from riskward.models.linear.likelihood import Quadratic
from riskward.models.sample import Floats

ROUNDS = 60
"""Each is a full step, so they do the work of 600 at a learning rate of 0.1."""
DAMPING = 5.0
"""Added to each stump's curvature, so that one which few records reach moves little."""


def boost(likelihood: Quadratic) -> Floats:
    """The basis's coefficients.

    Boosting with random cuts picks a good stump each round, and not always the best. This takes
    the average of such rounds: every stump moves, by a share that grows steeply with its gain.
    So it needs no seed, and a few new records cannot tip it.
    """
    curvature = likelihood.curvature
    stiffness = curvature.diagonal() + DAMPING
    coefficients = np.zeros(len(stiffness))
    for _ in range(ROUNDS):
        gradient = likelihood.pull - curvature @ coefficients
        gains = gradient**2 / stiffness
        if not gains.any():
            break
        shares = (gains / gains.max()) ** 2
        coefficients += shares / shares.sum() * gradient / stiffness
    return likelihood.completed(coefficients)
