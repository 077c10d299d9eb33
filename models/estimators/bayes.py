"""Naive, linear and quadratic Bayes as estimators."""

from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from riskward.config.methods import FillRule
from riskward.models.estimators.base import Features, ScorecardClassifier
from riskward.models.learners.gaussian import linear_bayes, quadratic_bayes
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.scorecard.additive import Additive
from riskward.types.scorecard import Scorecard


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


class GaussianBayes(ScorecardClassifier):
    """A model of multivariate normal classes, with a `pooled` or a `separate` covariance.

    `shrinkage` pulls the correlations toward zero, from 0 to 1; by default the data decide.
    `var_smoothing` is the share of each feature's variance that is added to each class's.
    Missing values are filled by the rule `fill`. Only the pooled model has a scorecard.
    """

    _choices: ClassVar = {"covariance": ("pooled", "separate"), "fill": get_args(FillRule)}

    def __init__(
        self,
        covariance: Literal["pooled", "separate"] = "pooled",
        shrinkage: float | None = None,
        var_smoothing: float = 0.01,
        fill: FillRule = "auto",
    ) -> None:
        self.covariance = covariance
        self.shrinkage = shrinkage
        self.var_smoothing = var_smoothing
        self.fill = fill

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Learn each class's mean and the covariance."""
        if self.shrinkage is not None and not 0 <= self.shrinkage <= 1:
            raise ValueError(f"shrinkage is {self.shrinkage}; give a share from 0 to 1, or None.")
        if not self.var_smoothing >= 0:
            raise ValueError(f"var_smoothing is {self.var_smoothing}; it cannot be negative.")
        fit = linear_bayes if self.covariance == "pooled" else quadratic_bayes
        fitted: Any = fit(self._sample(X, y), self.var_smoothing, self.fill, self.shrinkage)
        self.model_ = fitted
        return self

    def scorecard(self, X: Features) -> Scorecard:
        """Return the pooled model as the night would store it."""
        if self.covariance == "separate":
            raise ValueError('Separate covariances make no scorecard. Use covariance="pooled".')
        return super().scorecard(X)
