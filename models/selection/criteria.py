"""What a set of features is worth, kept cheap to ask again as one feature comes or goes."""

from collections.abc import Callable
from functools import partial
from math import erf
from typing import Protocol

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.folds import Split
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.metrics.auc import auc, quick_aucs
from riskward.models.preprocessing.preparation import fill_values

RIDGE = 1e-6
"""Added to the unit variances, so that a column that repeats another adds nothing."""


class Criterion(Protocol):
    """A score for sets of features, on the scale of an AUC."""

    def neighbours(self, chosen: Flags, candidates: list[int]) -> Floats:
        """Return the score of the chosen set with each candidate added or removed."""


class HeldOutAuc:
    """A criterion: naive Bayes's mean AUC over the folds, from terms that are computed once."""

    def __init__(
        self, sample: Sample, splits: list[Split], var_smoothing: float, limit: float = np.inf
    ) -> None:
        fits = BayesFits.of(sample, [train for train, _ in splits], var_smoothing, limit)
        self._folds = []
        for index, (_, test) in enumerate(splits):
            labels = sample.labels[test]
            if labels.any() and not labels.all():
                terms = fits.terms(index, sample.values[test]).astype(np.float32, order="C")
                self._folds.append((terms, labels, sample.weights[test]))

    def neighbours(self, chosen: Flags, candidates: list[int]) -> Floats:
        """Return the score of the chosen set with each candidate added or removed."""
        aucs = np.zeros(len(candidates))
        for terms, labels, weights in self._folds:
            total = terms[chosen].sum(axis=0, dtype=np.float64)
            if chosen[candidates[0]]:
                # A huge term would swallow the rest of a single-precision total.
                scores = total - terms[candidates]
            else:
                scores = terms[candidates] + total.astype(np.float32)
            aucs += quick_aucs(scores, labels, weights)
        return aucs / max(len(self._folds), 1)


def bayes_criterion(settings: ModelSettings) -> Callable[[Sample, list[Split]], Criterion]:
    """Return `HeldOutAuc` with the settings' smoothing and limit."""
    return partial(HeldOutAuc, var_smoothing=settings.var_smoothing, limit=settings.term_limit)


class Mahalanobis:
    """A criterion: the distance between the class means, under the pooled covariance.

    Sweeping a feature in or out updates the inverse. The distance grows with any feature, so
    each is charged twice what noise would add, as in Akaike's criterion.
    """

    def __init__(self, sample: Sample) -> None:
        values = _as_numbers(sample)
        classes = np.stack([~sample.labels, sample.labels]) * sample.weights
        means = classes @ values / classes.sum(axis=1, keepdims=True)
        residuals = values - means[sample.labels.astype(np.intp)]
        pooled = residuals.T * sample.weights @ residuals / sample.weights.sum()
        separation = means[1] - means[0]
        self._matrix = np.block(
            [[pooled + RIDGE * np.eye(len(separation)), separation[:, None]], [separation, 0]]
        )
        self._swept = np.zeros(len(separation), dtype=bool)
        self._penalty = 2 * float((1 / classes.sum(axis=1)).sum())

    def neighbours(self, chosen: Flags, candidates: list[int]) -> Floats:
        """Return the score of the chosen set with each candidate added or removed."""
        for column in np.flatnonzero(chosen != self._swept).tolist():
            self._sweep(column)
        matrix = self._matrix
        squared = matrix[-1, candidates] ** 2 / matrix[candidates, candidates] - matrix[-1, -1]
        squared -= self._penalty * (chosen.sum() + np.where(chosen[candidates], -1, 1))
        # The AUC of two normal classes this far apart, with a slope left where it reaches 1.
        distances = np.sign(squared) * np.sqrt(np.abs(squared))
        return np.array([(1 + erf(distance / 2)) / 2 + 1e-6 * distance for distance in distances])

    def _sweep(self, column: int) -> None:
        pivot, row = self._matrix[column, column], self._matrix[column].copy()
        self._matrix -= np.outer(row, row) / pivot
        self._matrix[column] = self._matrix[:, column] = row / abs(pivot)
        self._matrix[column, column] = -1 / pivot
        self._swept[column] ^= True


def _as_numbers(sample: Sample) -> Floats:
    """Standardise features, with a level as its log-likelihood ratio and a blank as the mean."""
    values = sample.values.copy()
    for column, ratios in BayesFits.on_all(sample, 0).lookups.items():
        filled = ~np.isnan(values[:, column])
        values[filled, column] = ratios[0, values[filled, column].astype(np.intp)]
    known = np.ma.masked_invalid(values)
    standard: Floats = ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0)
    return standard


def prediction_risks(terms: Floats, sample: Sample) -> Floats:
    """Return the AUC that an additive model loses when each feature is replaced by its mean.

    That makes the feature's term a constant, which ranks records as if the term were gone.
    """
    total = terms.sum(axis=0)
    aucs = quick_aucs(np.vstack([total, total - terms]), sample.labels, sample.weights)
    risks: Floats = aucs[0] - aucs[1:]
    return risks


def replacement_risks(score: Callable[[Floats], Floats], sample: Sample) -> Floats:
    """Return any model's prediction risks, by scoring again. A category's mean is its mode."""

    def area(values: Floats) -> float:
        return auc(score(values), sample.labels, sample.weights)

    means, whole = fill_values(sample, "mean"), area(sample.values)
    replaced = (np.where(one, means, sample.values) for one in np.eye(sample.width, dtype=bool))
    return np.array([whole - area(values) for values in replaced])


def worth_keeping(risks: Floats) -> Flags:
    """Flag the features with a positive prediction risk, or else those that tie for the best."""
    kept: Flags = risks > 0 if (risks > 0).any() else risks == risks.max(initial=-1)
    return kept
