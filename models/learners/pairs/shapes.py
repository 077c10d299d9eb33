"""The shapes that a grid is made of, and the evidence for them.

Along one feature, the shapes are the components of a prior: for a number a trend, then ever finer
waves; for a category its contrasts; and for either, being missing. A pair's shapes are their
products. Fine ones are expected to be small, so neighbouring cells lend each other strength.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.scorecard.grid import Bins

TREND_SHARE = 0.5
"""The part of a number's prior variance that is a straight trend. The rest is a random walk."""
GAP_VARIANCE = 2.0
"""How unlike the others the records with a missing value are expected to be."""


@dataclass(frozen=True)
class Shapes:
    """One feature's shapes, the likeliest first. Over the records, each has mean 0, variance 1."""

    bins: Bins
    values: Floats
    """A row for each shape, and a column for each place."""
    variances: Floats
    """Expected of each shape's coefficient, with 1 for the first."""

    @classmethod
    def of(cls, bins: Bins, weights: Floats) -> Self:
        """Find the shapes from the weight of the records in each place."""
        shares = weights / weights.sum()
        prior = np.eye(bins.size)
        if bins.starts:
            prior[0, 0], prior[1:, 1:] = GAP_VARIANCE, _number_prior(shares[1:])
        centring = np.eye(bins.size) - shares
        prior, roots = centring @ prior @ centring.T, np.sqrt(shares)
        variances, directions = np.linalg.eigh(prior * np.outer(roots, roots))
        kept = np.flatnonzero(variances > 1e-6)[::-1]
        # Through the prior, so that a place without records gets a value too.
        values = (directions[:, kept].T * roots) @ prior / variances[kept, None]
        return cls(bins, values, variances[kept] / variances[-1])


def _number_prior(weights: Floats) -> Floats:
    """Return the covariance of a number's bins, in which the average bin has variance 1."""
    if len(weights) < 2:
        return np.zeros((1, 1))
    shares = (weights + 1e-9) / (weights + 1e-9).sum()
    scores = np.array([*map(NormalDist().inv_cdf, (shares.cumsum() - shares / 2).tolist())])
    centring = np.eye(len(shares)) - shares
    parts = np.outer(scores, scores), -np.abs(scores[:, None] - scores)
    trend, walk = (centring @ part @ centring.T for part in parts)
    trend, walk = (part / (part.diagonal() @ shares) for part in (trend, walk))
    covariance: Floats = TREND_SHARE * trend + (1 - TREND_SHARE) * walk
    return covariance


def log_evidence(slopes: Floats, information: Floats, variances: Floats) -> Floats:
    """Return the log Bayes factor of each shape against none, given its coefficient's variance."""
    signal = information * variances
    evidence: Floats = (slopes**2 * variances / (1 + signal) - np.log1p(signal)) / 2
    return evidence
