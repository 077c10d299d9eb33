"""Selection by prediction risk (Moody and Utans, 1992)."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit
from sklearn.base import clone

from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.estimators.base import Features, Selector
from riskward.models.estimators.bayes import plain_smoothing
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.selection.criteria import prediction_risks, replacement_risks, worth_keeping

SUREST = 1e-6
"""How near to 0 or 1 a probability is taken to be, since a tree's can be either."""


class PredictionRiskSelector(Selector):
    """Keep the features whose replacement by their mean lowers the estimator's AUC.

    The estimator is `NaiveBayes()` by default. After `fit`, `risks_` holds each loss of AUC.
    """

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Fit the estimator once, and measure each feature on the same records."""
        sample = self._sample(X, y)
        if (smoothing := plain_smoothing(self.estimator)) is None:
            self.risks_ = measured_risks(self.estimator, sample, self._decoded)
        else:
            fits = BayesFits.on_all(sample, smoothing)
            self.risks_ = prediction_risks(fits.terms(0, sample.values), sample)
        self.support_ = worth_keeping(self.risks_)
        return self


def logits_of(model: Any, X: Features) -> Floats:
    """Return any fitted classifier's logits, or its margins if that is all that it has."""
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(X))
    return np.asarray(logit(model.predict_proba(X)[:, 1].clip(SUREST, 1 - SUREST)))


def measured_risks(
    estimator: Any, sample: Sample, decoded: Callable[[Floats, Flags], Features]
) -> Floats:
    """Return each feature's prediction risk for any estimator."""
    every = np.ones(sample.width, dtype=bool)
    model = clone(estimator).fit(decoded(sample.values, every), sample.labels.astype(int))
    return replacement_risks(lambda values: logits_of(model, decoded(values, every)), sample)
