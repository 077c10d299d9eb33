"""Turn members' held-out logits into one risk that is a probability."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskward.models.data.sample import Flags, Floats

TOWARD_EQUAL = 10.0
"""The prior precision of a member's weight around the members' mean weight."""
TOWARD_ONE = 10.0
"""The prior precision of the weights' sum around 1."""
MIN_SLOPE = 0.01
"""The least that the weights add up to, in logits per standard deviation of the members' mean.
A model of noise then gives everyone about the prevalence, and still ranks them."""


def expit(logits: Floats) -> Floats:
    """The logistic function, without overflow."""
    risks: Floats = 1 / (1 + np.exp(-logits.clip(-80, 80)))
    return risks


def log_losses(logits: Floats, targets: Floats | Flags) -> Floats:
    """For each record, minus the log of the chance that was given to what happened."""
    losses: Floats = np.log1p(np.exp(-np.abs(logits))) + logits.clip(0) - targets * logits
    return losses


def matching_shift(logits: Floats, labels: Flags, weights: Floats) -> float:
    """What to add to the logits so that the mean risk is the prevalence."""
    shares = weights / weights.sum()
    prevalence = float(labels @ shares)
    odds = np.log(prevalence / (1 - prevalence))
    lower, upper = odds - logits.max(), odds - logits.min()
    shift = odds - logits @ shares
    for _ in range(100):
        risks = expit(logits + shift)
        excess = risks @ shares - prevalence
        if abs(excess) < 1e-13:
            break
        lower, upper = (lower, shift) if excess > 0 else (shift, upper)
        newton = shift - excess / max((risks * (1 - risks)) @ shares, 1e-300)
        shift = newton if lower < newton < upper else (lower + upper) / 2
    return float(shift)


@dataclass(frozen=True)
class Calibration:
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
        members = _fit(design, _hedged(labels, weights), weights)
        floor = MIN_SLOPE / max(float(logits.mean(axis=1).std()), 1)
        members += max(floor - members.sum(), 0) / len(members)
        return cls(matching_shift(logits @ members, labels, weights), members)

    def __call__(self, logits: Floats) -> Floats:
        return self.intercept + logits @ self.weights


def _hedged(labels: Flags, weights: Floats) -> Floats:
    """Labels with half a record of doubt in each class, so that separation gives no certainty."""
    positives, negatives = weights @ labels, weights @ ~labels
    return np.where(labels, 1 - 0.5 / (positives + 1), 0.5 / (negatives + 1))


def _fit(design: Floats, targets: Floats, weights: Floats) -> Floats:
    """The members' weights, by Newton's method. The design's last row is the intercept's."""
    count = len(design) - 1
    prior = np.zeros((count + 1, count + 1))
    prior[:-1, :-1] = TOWARD_EQUAL * (np.eye(count) - 1 / count) + TOWARD_ONE
    equal = np.append(np.full(count, 1 / count), 0)

    def cost(point: Floats) -> float:
        penalty = (point - equal) @ prior @ (point - equal) / 2
        return float(weights @ log_losses(point @ design, targets) + penalty)

    point: Floats = equal / max(float((equal @ design).std()) / 2, 1)
    point[-1] = np.log(weights @ targets / (weights @ (1 - targets)))
    current = cost(point)
    for _ in range(50):
        risks = expit(point @ design)
        gradient = design @ (weights * (risks - targets)) + prior @ (point - equal)
        hessian = design * (weights * risks * (1 - risks)) @ design.T + prior
        step = _least_nonnegative(hessian, hessian @ point - gradient) - point
        if -gradient @ step < 1e-9:
            break
        while (tried := cost(point + step)) > current and -gradient @ step > 1e-9:
            step /= 2
        point, current = point + step, tried
    return point[:-1]


def _least_nonnegative(hessian: Floats, pull: Floats) -> Floats:
    """The x that minimises x'Hx/2 - pull'x with all but its last entry at least 0.

    This is Murty's pivoting, which always ends for a positive definite H.
    """
    free = np.ones(len(pull), dtype=bool)
    for _ in range(2 ** len(pull)):
        point = np.zeros(len(pull))
        point[free] = np.linalg.solve(hessian[free][:, free], pull[free])
        wrong = np.where(free, point, hessian @ point - pull)[:-1] < 0
        if not wrong.any():
            break
        free[wrong.argmax()] ^= True
    return point
