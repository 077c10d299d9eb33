"""Naive Bayes as an estimator."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from riskward.models.estimators.base import Features, ScorecardClassifier
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.scorecard.additive import Additive


class NaiveBayes(ScorecardClassifier):
    """A naive Bayes model: Gaussian for numbers, smoothed counts for categories, blanks skipped.

    `var_smoothing` is the share of each feature's own variance that is added to each class's, so
    units do not matter. `priors` are the two classes' chances, by default their shares.
    After `fit`, `theta_` and `var_` hold the means and variances by class and feature.
    """

    def __init__(self, var_smoothing: float = 1e-9, priors: ArrayLike | None = None) -> None:
        self.var_smoothing = var_smoothing
        self.priors = priors

    def fit(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn each feature's distribution in each class."""
        if not self.var_smoothing >= 0:
            raise ValueError(f"var_smoothing is {self.var_smoothing}; it cannot be negative.")
        sample = self._sample(X, y, sample_weight)
        fits = BayesFits.on_all(sample, self.var_smoothing)
        shares = fits.totals[:, 0] / fits.totals.sum()
        priors = shares if self.priors is None else np.asarray(self.priors, dtype=float)
        if priors.shape != (2,) or not (priors > 0).all() or not np.isclose(priors.sum(), 1):
            raise ValueError(f"priors is {self.priors!r}; give two positive chances that sum to 1.")
        self.class_prior_ = priors
        self.theta_ = np.where(sample.levels, np.nan, fits.centres + fits.offsets[:, 0])
        self.var_ = np.where(sample.levels, np.nan, fits.variances[:, 0])
        self.model_ = Additive(float(np.log(priors[1] / priors[0])), fits.mean().terms)
        return self


def plain_smoothing(estimator: object) -> float | None:
    """Return the smoothing of a naive Bayes with default priors, and None for any other estimator.

    Bagging and selection have a fast path for that estimator.
    """
    estimator = NaiveBayes() if estimator is None else estimator
    if type(estimator) is NaiveBayes and estimator.priors is None:
        return estimator.var_smoothing
    return None
