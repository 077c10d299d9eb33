"""Naive Bayes as a member of the blend: on unskewed values, and cured of its overconfidence."""

from dataclasses import replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.learners.linear.basis import Basis, LinearSpline
from riskward.models.learners.linear.components import TREND, Components
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.metrics.logistic import matching_shift
from riskward.models.preprocessing.bags import draw_bags
from riskward.models.scorecard.additive import Additive
from riskward.models.selection.sequential import select_by_settings

RECORDS = 1000
"""Of each class. A mean and a variance are well settled by this many."""
SMOOTHING = 0.25
"""Draws the classes' variances together, as their ratio is the noisiest part of a term."""
LIMIT = 2.0
"""The most that one feature may add or take."""


class TemperedBayes:
    """A naive Bayes whose fits are coefficients of the basis. Numbers enter as their trends."""

    def __init__(self, sample: Sample, basis: Basis, components: Components) -> None:
        sample = sample.subsample(RECORDS)
        trends = components.matrix[components.kinds == TREND].sum(axis=0)
        values = sample.values.copy(order="F")
        self._nodes: list[Floats] = []
        """By feature, the values at which the basis needs a term's contribution."""
        for column, feature in enumerate(basis.features):
            if isinstance(feature, LinearSpline):
                scores = np.append(0, trends[basis.spans[column]].cumsum())
                values[:, column] = np.interp(values[:, column], feature.knots, scores)
                self._nodes.append(scores)
            else:
                self._nodes.append(feature.flagged.astype(float))
        self._sample, self._basis = replace(sample, values=values), basis

    def selected(self, settings: ModelSettings) -> tuple[Floats, list[int]]:
        """Fit on the features that forward selection chooses, and return those features too."""
        sample = self._sample
        smoothed = settings.model_copy(update={"var_smoothing": SMOOTHING, "term_limit": LIMIT})
        columns = select_by_settings(sample, "forward", smoothed)
        fits = BayesFits.on_all(sample, SMOOTHING)
        kept = np.zeros((1, sample.width), dtype=bool)
        kept[0, columns] = True
        return self._tempered(fits.mean(kept)), columns

    def bagged(self, settings: ModelSettings) -> Floats:
        """Fit on every feature, averaged over balanced bags."""
        bags = draw_bags(self._sample, "random", settings.n_bags, settings.seed)
        return self._tempered(BayesFits.of(self._sample, bags, SMOOTHING).mean())

    def _tempered(self, model: Additive) -> Floats:
        """Limit each term, and scale the sum down by as much as the terms repeat one another."""
        sample, basis = self._sample, self._basis
        terms = np.zeros((sample.width, len(sample)))
        coefficients, at_zero = np.zeros(basis.width), np.zeros(sample.width)
        for column, term in model.terms.items():
            terms[column] = term(sample.values[:, column]).clip(-LIMIT, LIMIT)
            contributions = term(self._nodes[column]).clip(-LIMIT, LIMIT)
            if isinstance(feature := basis.features[column], LinearSpline):
                at_zero[column] = np.interp(feature.median, feature.knots, contributions)
                contributions = np.diff(contributions)
            coefficients[basis.spans[column]] = contributions
        coefficients[basis.spans[-1]] = -at_zero[basis.with_missing]

        shares = sample.weights / sample.weights.sum()
        deviations = terms - (terms @ shares)[:, None]
        apart, together = (deviations**2 @ shares).sum(), deviations.sum(axis=0) ** 2 @ shares
        scale = apart / together if together > apart else 1.0
        logits = scale * (terms.sum(axis=0) - at_zero.sum())
        coefficients *= scale
        coefficients[0] = matching_shift(logits, sample.labels, sample.weights)
        return coefficients
