"""The logistic log-likelihood as a quadratic, on which a fit costs the same at any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from riskward.models.calibration import risk_of
from riskward.models.linear.basis import Basis
from riskward.models.sample import Flags, Floats, Sample

BLOCK = 2048
"""Records expanded at a time, which bounds the memory."""


@dataclass(frozen=True)
class Quadratic:
    """Near some fit, the log-likelihood is `pull @ c - c @ curvature @ c / 2` plus a constant.

    The intercept is solved for, so its row and column are 0 and `completed` puts it back.
    """

    curvature: Floats
    pull: Floats
    means: Floats
    mean_logit: float

    @classmethod
    def of(cls, curvature: Floats, pull: Floats) -> Self:
        """From the sums over the records, with the intercept's column first."""
        means = curvature[0] / curvature[0, 0]
        centred = curvature - np.outer(means, curvature[0])
        return cls(centred, pull - means * pull[0], means, float(pull[0] / curvature[0, 0]))

    @classmethod
    def near(cls, coefficients: Floats, basis: Basis, sample: Sample) -> Self:
        """Over all of the sample, a block at a time."""
        curvature, pull = np.zeros((basis.width, basis.width)), np.zeros(basis.width)
        for rows, design in blocks(basis, sample.values):
            logits = coefficients.astype(np.float32) @ design
            block = sums(design, logits, sample.labels[rows], sample.weights[rows])
            curvature += block[0]
            pull += block[1]
        return cls.of(curvature, pull)

    def completed(self, coefficients: Floats) -> Floats:
        """With the intercept that suits the other coefficients."""
        return np.append(self.mean_logit - self.means[1:] @ coefficients[1:], coefficients[1:])


def blocks(basis: Basis, values: Floats) -> Iterator[tuple[slice, Floats]]:
    """The records' rows and their design, a block at a time."""
    for start in range(0, len(values), BLOCK):
        rows = slice(start, start + BLOCK)
        yield rows, basis.design(values[rows])


def sums(design: Floats, logits: Floats, labels: Flags, weights: Floats) -> tuple[Floats, Floats]:
    """These records' curvature and pull at these logits."""
    risks = risk_of(logits.astype(np.float64))
    # The floor keeps single precision clear of subnormal numbers, which are very slow.
    information = weights * np.maximum(risks * (1 - risks), 1e-7)
    scaled = design * np.sqrt(information).astype(np.float32)
    pull = design @ (information * logits + weights * (labels - risks)).astype(np.float32)
    return (scaled @ scaled.T).astype(np.float64), pull.astype(np.float64)
