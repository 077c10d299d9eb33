"""Naive Bayes on selected features. Selection keeps it from counting the same evidence twice."""

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Sample
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.methods import Method, Single


def fit(sample: Sample, settings: ModelSettings) -> Single:
    """Gaussian terms for numbers and smoothed counts for categories."""
    everyone = [np.arange(len(sample))]
    return Single(
        BayesFits.of(sample, everyone, settings.var_smoothing, settings.term_limit).mean()
    )


METHOD = Method(fit, selects=True)
