"""Bayes's rule for multivariate normal classes, with a pooled or a separate covariance.

Correlations are shrunk toward zero by the rule of Ledoit and Wolf (2004), so that a table with
more features than records in a class still has an inverse.
"""

from dataclasses import dataclass

import numpy as np

from riskward.config.methods import FillRule
from riskward.models.data.sample import Floats, Sample
from riskward.models.preprocessing.preparation import Preparation
from riskward.models.scorecard.additive import Additive

LEAST = 1e-9
"""The least smoothing and shrinkage, for a feature that is constant or repeats another."""


@dataclass(frozen=True)
class QuadraticBayes:
    """A fitted quadratic Bayes. Its logit holds products of features, so it is not a scorecard."""

    preparation: Preparation
    log_odds: float
    means: Floats
    factors: list[Floats]
    """For each class, the Cholesky factor of its covariance."""

    def logits(self, values: Floats) -> Floats:
        """Return a logit for each row."""
        matrix = self.preparation(values)
        negative, positive = (
            (np.linalg.solve(factor, (matrix - mean).T) ** 2).sum(axis=0) / 2
            + np.log(factor.diagonal()).sum()
            for mean, factor in zip(self.means, self.factors, strict=True)
        )
        logits: Floats = self.log_odds + negative - positive
        return logits


def linear_bayes(
    sample: Sample, var_smoothing: float, fill: FillRule = "auto", shrinkage: float | None = None
) -> Additive:
    """Fit one covariance for both classes, which leaves a straight line in each feature."""
    preparation, means, residuals = _classes(sample, fill)
    covariance = _covariance(residuals, sample.weights, var_smoothing, shrinkage)
    slopes = np.linalg.solve(covariance, means[1] - means[0])
    intercept = sample.log_odds - float(slopes @ means.mean(axis=0))
    return preparation.linear(intercept, slopes, sample.levels)


def quadratic_bayes(
    sample: Sample, var_smoothing: float, fill: FillRule = "auto", shrinkage: float | None = None
) -> QuadraticBayes:
    """Fit a covariance for each class."""
    preparation, means, residuals = _classes(sample, fill)
    covariances = (
        _covariance(residuals[members], sample.weights[members], var_smoothing, shrinkage)
        for members in (~sample.labels, sample.labels)
    )
    factors = [np.linalg.cholesky(covariance) for covariance in covariances]
    return QuadraticBayes(preparation, sample.log_odds, means, factors)


def _classes(sample: Sample, fill: FillRule) -> tuple[Preparation, Floats, Floats]:
    """Return the preparation, each class's mean, and each record's residual from that mean."""
    preparation = Preparation.of(sample, fill)
    matrix = preparation(sample.values)
    classes = np.stack([~sample.labels, sample.labels]) * sample.weights
    means = classes @ matrix / classes.sum(axis=1, keepdims=True)
    return preparation, means, matrix - means[sample.labels.astype(np.intp)]


def _covariance(
    residuals: Floats, weights: Floats, var_smoothing: float, shrinkage: float | None
) -> Floats:
    shares = weights / weights.sum()
    spreads = np.sqrt(shares @ residuals**2 + max(var_smoothing, LEAST))
    standard = residuals / spreads
    correlations = standard.T * shares @ standard
    np.fill_diagonal(correlations, 0)
    if shrinkage is None:
        # The sampling variance of the correlations, over their size.
        squares = standard**2
        size = (correlations**2).sum()
        products = shares @ (squares.sum(axis=1) ** 2 - (squares**2).sum(axis=1))
        shrinkage = (products - size) * (shares @ shares) / max(size, LEAST)
    shrunk = (1 - np.clip(shrinkage, LEAST, 1)) * correlations + np.eye(len(spreads))
    covariance: Floats = shrunk * np.outer(spreads, spreads)
    return covariance
