"""A straight line through the logits: the two smallest updates that a model can have."""

from typing import NamedTuple

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.metrics.logistic import expit, fit_logistic


class Recalibration(NamedTuple):
    """An intercept and a slope to apply to a model's logits."""

    intercept: float = 0.0
    slope: float = 1.0

    def __call__(self, logits: Floats) -> Floats:
        return self.intercept + self.slope * logits


class Prior(NamedTuple):
    """A normal prior on a recalibration. A standard deviation of 0 fixes its parameter."""

    offset: float = 0.0
    offset_sd: float = 1.0
    slope_sd: float = 0.0


def fit_line(
    logits: Floats, labels: Floats, prior: Prior, weights: Floats | float = 1.0
) -> tuple[Recalibration, Floats]:
    """Return the likeliest recalibration, and the sandwich errors of its mean offset and slope."""
    sds = np.array([prior.offset_sd, prior.slope_sd])
    if not len(logits):
        return Recalibration(prior.offset), sds
    centre, base = float(logits.mean()), logits + prior.offset
    weights = weights * np.ones(len(logits))
    # In units of its standard deviations, the prior is a standard normal.
    design = np.stack([np.ones_like(logits), logits - centre]) * sds[:, None]
    fitted, hessian = fit_logistic(design, labels, weights, np.zeros(2), np.eye(2), offset=base)
    scores = design * (weights * (labels - expit(base + fitted @ design)))
    errors = sds * np.linalg.norm(np.linalg.inv(hessian) @ scores, axis=1)
    offset, tilt = fitted * sds
    return Recalibration(float(prior.offset + offset - tilt * centre), float(1 + tilt)), errors
