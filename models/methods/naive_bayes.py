"""Naive Bayes on selected features. Selection keeps it from counting the same evidence twice."""

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.bayes import BayesFits
from riskward.models.methods import Method, Single
from riskward.models.sample import Sample


def fit(sample: Sample, settings: ModelSettings) -> Single:
    """Gaussian terms for numbers and smoothed counts for categories."""
    return Single(BayesFits.of(sample, [np.arange(len(sample))], settings.var_smoothing).mean())


METHOD = Method(fit, selects=True)
