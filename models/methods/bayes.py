"""The Bayes classifiers as methods: naive, bagged naive, linear and quadratic."""

from dataclasses import replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Flags, Floats, Indices, Sample
from riskward.models.learners.gaussian import linear_bayes, quadratic_bayes
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.methods.base import AdditiveMembers, Members, single
from riskward.models.preprocessing.bags import Sampler, draw_bags
from riskward.models.selection.criteria import prediction_risks, worth_keeping


def fit_naive(sample: Sample, settings: ModelSettings) -> AdditiveMembers:
    """Fit Gaussian terms for numbers and smoothed counts for categories."""
    fits = BayesFits.on_all(sample, settings.var_smoothing, settings.term_limit)
    facts = {
        f"{name}_{side}": np.where(sample.levels, np.nan, figures[label, 0])
        for label, side in enumerate(("negative", "positive"))
        for name, figures in (("mean", fits.centres + fits.offsets), ("variance", fits.variances))
    }
    return replace(single(fits.mean()), facts=facts)


def fit_linear(sample: Sample, settings: ModelSettings) -> AdditiveMembers:
    """Fit normal classes with one covariance, which allows for correlated features."""
    return single(linear_bayes(sample, settings.var_smoothing, settings.fill))


def fit_quadratic(sample: Sample, settings: ModelSettings) -> Members:
    """Fit normal classes with a covariance each."""
    return Members(quadratic_bayes(sample, settings.var_smoothing, settings.fill).logits)


def fit_bagged(
    sample: Sample, settings: ModelSettings, sampler: Sampler, select: bool
) -> AdditiveMembers:
    """Average naive Bayes over balanced bags. With `select`, each bag chooses its own features."""
    bags = draw_bags(sample, sampler, settings.n_bags, settings.seed)
    fits, kept = bagged_bayes(sample, bags, select, settings.var_smoothing, settings.term_limit)
    model = fits.mean(kept)

    def by_bags(values: Floats) -> Floats:
        # The limit is on the bags' mean term, and not on each bag's.
        unlimited, total, logits = replace(fits, limit=np.inf), np.zeros(values.T.shape), []
        for bag, own in enumerate(kept):
            total += own[:, None] * unlimited.terms(bag, values)
            logits.append((total / (bag + 1)).clip(-fits.limit, fits.limit).sum(axis=0))
        stages: Floats = np.array(logits) + model.intercept
        return stages

    return replace(single(model, kept.mean(axis=0) if select else None), by_bags=by_bags)


def bagged_bayes(
    sample: Sample, bags: list[Indices], select: bool, var_smoothing: float, limit: float = np.inf
) -> tuple[BayesFits, Flags]:
    """Fit naive Bayes on each bag, and return the fits and the features that each bag kept.

    Naive Bayes fits each feature apart from the rest, so dropping terms is the same as refitting.
    """
    fits = BayesFits.of(sample, bags, var_smoothing, limit)
    kept = np.ones((len(bags), sample.width), dtype=bool)
    if select:
        for index, rows in enumerate(bags):
            bag = sample.rows(rows)
            kept[index] = worth_keeping(prediction_risks(fits.terms(index, bag.values), bag))
    return fits, kept
