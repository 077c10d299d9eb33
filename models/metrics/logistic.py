"""The logistic function, its inverse and its loss, and logistic regression by Newton's method."""

from collections.abc import Callable

import numpy as np

from riskward.models.data.sample import Flags, Floats


def expit(logits: Floats) -> Floats:
    """Return the risk of each logit, without overflow."""
    risks: Floats = 1 / (1 + np.exp(-logits.clip(-80, 80)))
    return risks


def logit(risks: Floats) -> Floats:
    """Return the log odds of each risk, kept finite at 0 and 1."""
    risks = risks.clip(1e-12, 1 - 1e-12)
    return np.log(risks / (1 - risks))


def log_losses(logits: Floats, targets: Floats | Flags) -> Floats:
    """Return each record's negative log-likelihood."""
    losses: Floats = np.log1p(np.exp(-np.abs(logits))) + logits.clip(0) - targets * logits
    return losses


def fit_logistic(
    design: Floats,
    targets: Floats | Flags,
    weights: Floats,
    prior_mean: Floats,
    precision: Floats,
    *,
    offset: Floats | float = 0.0,
    start: Floats | None = None,
    solve: Callable[[Floats, Floats], Floats] = np.linalg.solve,
    tolerance: float = 1e-18,
) -> tuple[Floats, Floats]:
    """Return the posterior mode of a logistic regression with a normal prior, and its Hessian.

    `design` has a row for each coefficient. `solve(H, b)` minimises x'Hx/2 - b'x, and may constrain
    x. The fit ends when a step promises to lower the loss by less than `tolerance`.
    """

    def loss(point: Floats) -> float:
        penalty = (point - prior_mean) @ precision @ (point - prior_mean) / 2
        return float(weights @ log_losses(offset + point @ design, targets) + penalty)

    point = prior_mean if start is None else start
    current = loss(point)
    for _ in range(50):
        risks = expit(offset + point @ design)
        gradient = design @ (weights * (risks - targets)) + precision @ (point - prior_mean)
        hessian = design * (weights * risks * (1 - risks)) @ design.T + precision
        step = solve(hessian, hessian @ point - gradient) - point
        if -gradient @ step < tolerance:
            break
        # A full step overshoots from far away. Near the mode, the loss rises only by rounding.
        while (tried := loss(point + step)) > current and -gradient @ step > 1e-9:
            step /= 2
        point, current = point + step, tried
    return point, hessian


def matching_shift(logits: Floats, labels: Flags, weights: Floats) -> float:
    """Return what to add to the logits so that the mean risk is the prevalence.

    Unlike `fit_logistic` it falls back on bisection, so it copes with risks that are all 0 or 1.
    """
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
