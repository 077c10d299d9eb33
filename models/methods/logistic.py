"""Ridge logistic regression: a straight line for each number, with the penalty set by evidence."""

from dataclasses import replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Sample
from riskward.models.learners.linear.basis import Basis
from riskward.models.learners.linear.components import Components
from riskward.models.learners.linear.ridge import Ridge
from riskward.models.methods.base import AdditiveMembers, single
from riskward.models.preprocessing.preparation import fill_values


def fit(sample: Sample, settings: ModelSettings) -> AdditiveMembers:
    """Fit the regression. One segment from a number's least value to its greatest is a line."""
    fills = fill_values(sample, settings.fill)
    filled = replace(sample, values=np.where(np.isnan(sample.values), fills, sample.values))
    basis = Basis.of(filled, segments=[1] * sample.width)
    components = Components.of(basis, nonlinear=[0] * sample.width)
    coefficients, _, _ = Ridge.over(components, sample.width).fit_sample(basis, filled)
    model = basis.model(coefficients)
    terms = {
        column: replace(term, missing=float(term(fills[[column]])[0]))
        for column, term in model.terms.items()
    }
    return single(replace(model, terms=terms))
