"""A straight line through the logits: the two smallest updates that a model can have."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.training.calibration import expit
from riskward.types.scorecard import NumberTerm, Piece, Scorecard, Term


class Line(NamedTuple):
    intercept: float = 0.0
    slope: float = 1.0

    def __call__(self, logits: Floats) -> Floats:
        return self.intercept + self.slope * logits


class Prior(NamedTuple):
    """What is believed of the line before any result. A doubt is a standard deviation."""

    offset: float = 0.0
    offset_doubt: float = 1.0
    slope_doubt: float = 0.0


def to_logit(risks: Floats) -> Floats:
    risks = risks.clip(1e-12, 1 - 1e-12)
    return np.log(risks / (1 - risks))


def fit_line(
    logits: Floats, labels: Floats, prior: Prior, weights: Floats | float = 1.0
) -> tuple[Line, Floats]:
    """The likeliest line, and the sandwich errors of its mean offset and its slope."""
    if not len(logits):
        return Line(prior.offset), np.array([prior.offset_doubt, prior.slope_doubt])
    centre = float(logits.mean())
    # In units of the doubts, the prior is a standard normal, and a doubt of 0 fixes a parameter.
    doubts = np.array([prior.offset_doubt, prior.slope_doubt])
    design = np.stack([np.ones_like(logits), logits - centre]) * doubts[:, None]
    fitted = np.zeros(2)
    for _ in range(50):
        risks = expit(logits + prior.offset + fitted @ design)
        residuals = weights * (labels - risks)
        inverse = np.linalg.inv((design * (weights * risks * (1 - risks))) @ design.T + np.eye(2))
        step = inverse @ (design @ residuals - fitted)
        stride = np.abs(step * doubts).max()
        fitted += step / max(1.0, stride)  # Newton's full step overshoots from far away.
        if stride < 1e-7:
            break
    errors = doubts * np.sqrt(((inverse @ (design * residuals)) ** 2).sum(axis=1))
    offset, tilt = fitted * doubts
    return Line(float(prior.offset + offset - tilt * centre), float(1 + tilt)), errors


def rescale(scorecard: Scorecard, line: Line) -> Scorecard:
    """The scorecard whose logits are this one's, put through the line."""

    def scaled(term: Term) -> Term:
        missing = line.slope * term.missing
        if isinstance(term, NumberTerm):
            pieces = (Piece(start, *(line.slope * x for x in rest)) for start, *rest in term.pieces)
            return replace(term, pieces=tuple(pieces), missing=missing)
        levels = {level: line.slope * logit for level, logit in term.levels.items()}
        return replace(term, levels=levels, missing=missing)

    intercept = line.intercept + line.slope * scorecard.intercept
    return Scorecard(intercept, tuple(map(scaled, scorecard.terms)))
