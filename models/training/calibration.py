"""Turn members' held-out logits into one risk that is a probability."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskward.models.data.sample import Flags, Floats
from riskward.models.metrics.logistic import fit_logistic, matching_shift

TOWARD_EQUAL = 10.0
"""The prior precision of a member's weight around the members' mean weight."""
TOWARD_ONE = 10.0
"""The prior precision of the weights' sum around 1."""
MIN_SLOPE = 0.01
"""The least that the weights add up to, in logits per standard deviation of the members' mean.
A model of noise then gives everyone about the prevalence, and still ranks them."""


@dataclass(frozen=True)
class StackedCalibration:
    """An intercept, and a weight for each member that is not negative.

    With one member this is Platt's scaling; with several it is stacking as well.
    """

    intercept: float
    weights: Floats

    @classmethod
    def of(cls, logits: Floats, labels: Flags, weights: Floats) -> Self:
        """Fit on logits, a column for each member, of records that the members had not seen."""
        means = np.average(logits, axis=0, weights=weights)
        design = np.vstack([(logits - means).T, np.ones(len(logits))])
        members = _fit(design, _smoothed_labels(labels, weights), weights)
        floor = MIN_SLOPE / max(float(logits.mean(axis=1).std()), 1)
        members += max(floor - members.sum(), 0) / len(members)
        return cls(matching_shift(logits @ members, labels, weights), members)

    def __call__(self, logits: Floats) -> Floats:
        return self.intercept + logits @ self.weights


def _smoothed_labels(labels: Flags, weights: Floats) -> Floats:
    """Move each class's labels half a record inward, so that separation gives no certainty."""
    positives, negatives = weights @ labels, weights @ ~labels
    return np.where(labels, 1 - 0.5 / (positives + 1), 0.5 / (negatives + 1))


def _fit(design: Floats, targets: Floats, weights: Floats) -> Floats:
    """Return the members' weights, by Newton's method. The design's last row is the intercept's."""
    count = len(design) - 1
    prior = np.zeros((count + 1, count + 1))
    prior[:-1, :-1] = TOWARD_EQUAL * (np.eye(count) - 1 / count) + TOWARD_ONE
    equal = np.append(np.full(count, 1 / count), 0)

    start = equal / max(float((equal @ design).std()) / 2, 1)
    start[-1] = np.log(weights @ targets / (weights @ (1 - targets)))
    point, _ = fit_logistic(
        design, targets, weights, equal, prior, start=start, solve=_solve_nonneg, tolerance=1e-9
    )
    return point[:-1]


def _solve_nonneg(hessian: Floats, linear: Floats) -> Floats:
    """Return the x that minimises x'Hx/2 - linear'x with all but its last entry at least 0.

    This is Murty's pivoting, which always ends for a positive definite H.
    """
    free = np.ones(len(linear), dtype=bool)
    for _ in range(2 ** len(linear)):
        point = np.zeros(len(linear))
        point[free] = np.linalg.solve(hessian[free][:, free], linear[free])
        wrong = np.where(free, point, hessian @ point - linear)[:-1] < 0
        if not wrong.any():
            break
        free[wrong.argmax()] ^= True
    return point
