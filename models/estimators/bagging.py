"""Asymmetric bagging, FPUSAB and PRFS-FPUSAB as one estimator."""

from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.estimators.base import Features, ScorecardClassifier
from riskward.models.estimators.bayes import NaiveBayes, plain_smoothing
from riskward.models.estimators.prediction_risk import logits_of, measured_risks
from riskward.models.methods.bayes import bagged_bayes
from riskward.models.preprocessing.bags import Sampler, draw_bags
from riskward.models.selection.criteria import worth_keeping
from riskward.types.scorecard import Scorecard


class AsymmetricBagging(ScorecardClassifier):
    """An estimator, `NaiveBayes()` by default, fitted on each of several balanced bags.

    Soft voting averages the bags' logits and moves them back to the real prevalence; over naive
    Bayes it is a scorecard. Hard voting gives the share of the bags that say positive.
    After `fit`, `bags_` holds each bag's rows, and `kept_` how often each feature was kept.
    """

    _choices: ClassVar = {
        "sampler": get_args(Sampler),
        "select": (None, "prediction_risk"),
        "voting": ("soft", "hard"),
    }

    def __init__(
        self,
        estimator: Any = None,
        n_bags: int = 25,
        sampler: Sampler = "random",
        select: Literal["prediction_risk"] | None = None,
        voting: Literal["soft", "hard"] = "soft",
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.n_bags = n_bags
        self.sampler = sampler
        self.select = select
        self.voting = voting
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Draw the bags and fit each."""
        if not (isinstance(self.n_bags, int | np.integer) and self.n_bags >= 1):
            raise ValueError(f"n_bags is {self.n_bags!r}; give a whole number from 1.")
        sample = self._sample(X, y)
        self.bags_ = draw_bags(sample, self.sampler, self.n_bags, self.random_state)
        self.log_odds_ = sample.log_odds
        self.estimators_: list[Any] = []
        smoothing = plain_smoothing(self.estimator)
        if smoothing is not None and self.voting == "soft":
            self._fits, kept = bagged_bayes(sample, self.bags_, bool(self.select), smoothing)
            self.model_ = self._fits.mean(kept).shifted(self.log_odds_)
        else:
            fitted = [self._fit_bag(sample.rows(rows)) for rows in self.bags_]
            self.estimators_ = [model for model, _ in fitted]
            kept = np.array([columns for _, columns in fitted])
        self.bag_features_ = kept
        self.kept_ = kept.mean(axis=0)
        return self

    def _fit_bag(self, bag: Sample) -> tuple[Any, Flags]:
        estimator = clone(NaiveBayes() if self.estimator is None else self.estimator)
        # A tree left unseeded would give other risks on every fit.
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, self.random_state))
        kept = np.ones(bag.width, dtype=bool)
        if self.select:
            kept = worth_keeping(measured_risks(estimator, bag, self._decoded))
        return estimator.fit(self._decoded(bag.values, kept), bag.labels.astype(int)), kept

    def scorecard(self, X: Features) -> Scorecard:
        """Return the model as the night would store it."""
        check_is_fitted(self)
        if self.estimators_:
            raise TypeError("Only soft voting over naive Bayes is a scorecard.")
        return super().scorecard(X)

    def bag_logits(self, X: Features) -> Floats:
        """Return a row for each bag: its logit for each record, at the bag's own even odds."""
        values = self._values(X)
        if self.estimators_:
            bags = zip(self.estimators_, self.bag_features_, strict=True)
            return np.array([logits_of(model, self._decoded(values, kept)) for model, kept in bags])
        features = enumerate(self.bag_features_)
        return np.array([kept @ self._fits.terms(bag, values) for bag, kept in features])

    def decision_function(self, X: Features) -> Floats:
        """Return the positive class's logit."""
        check_is_fitted(self)
        if not self.estimators_:
            return super().decision_function(X)
        logits = self.bag_logits(X)
        if self.voting == "soft":
            return np.asarray(logits.mean(axis=0) + self.log_odds_)
        return vote_logits((logits > 0).sum(axis=0), len(logits))


def vote_logits(ayes: Any, bags: Any) -> Floats:
    """Return the logit of a vote. Half a vote for each side keeps a unanimous one finite."""
    return np.asarray(np.log((ayes + 0.5) / (bags - ayes + 0.5)))
