"""Boosted stumps, each a segment or a flag of the basis."""

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.learners.linear.basis import Basis, LinearSpline
from riskward.models.learners.linear.likelihood import QuadraticLikelihood

ROUNDS = 60
"""Each is a full step, so they do the work of 600 at a learning rate of 0.1."""
DAMPING = 5.0
"""Added to each stump's Hessian, so that one which few records reach moves little."""


def boost(likelihood: QuadraticLikelihood, basis: Basis) -> Floats:
    """Boost stumps on the likelihood, and return the basis's coefficients.

    Boosting with random cuts picks a good stump each round, and not always the best. This takes
    the average of such rounds: every stump moves, by a share that grows steeply with its gain.
    So it needs no seed, and a few new records cannot tip it.
    """
    hessian, width = likelihood.hessian, basis.width
    # A stump is a column, plus `side` times a flag for being missing.
    column, flag, side = np.array(
        [(each, 0, 0) for each in range(width)] + _missing_stumps(basis)
    ).T
    own = hessian.diagonal()
    damped_hessian = own[column] + side**2 * own[flag] + 2 * side * hessian[column, flag] + DAMPING
    coefficients = np.zeros(width)
    for _ in range(ROUNDS):
        slopes = likelihood.linear - hessian @ coefficients
        gradient = slopes[column] + side * slopes[flag]
        gains = gradient**2 / damped_hessian
        if not gains.any():
            break
        shares = (gains / gains.max()) ** 2
        steps = shares / shares.sum() * gradient / damped_hessian
        coefficients += np.bincount(column, steps, width) + np.bincount(flag, side * steps, width)
    return likelihood.with_intercept(coefficients)


def _missing_stumps(basis: Basis) -> list[tuple[int, int, int]]:
    """Return the stumps that send missing values away from the median, unlike a segment."""
    return [
        (basis.spans[column].start + segment, flag, 1 if foot >= feature.median else -1)
        for flag, column in enumerate(basis.with_missing, start=basis.spans[-1].start)
        if isinstance(feature := basis.features[column], LinearSpline)
        for segment, foot in enumerate(feature.knots[:-1].tolist())
    ]
