"""Ridge logistic regression: a straight line for each number, with the penalty set by evidence."""

from dataclasses import replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Sample
from riskward.models.learners.linear.basis import Basis
from riskward.models.learners.linear.ridge import Ridge
from riskward.models.learners.linear.shapes import Shapes
from riskward.models.methods.base import Single
from riskward.models.preprocessing.preparation import fill_values


def fit(sample: Sample, settings: ModelSettings) -> Single:
    """One ramp from a number's least value to its greatest is a straight line."""
    fills = fill_values(sample, settings.fill)
    filled = replace(sample, values=np.where(np.isnan(sample.values), fills, sample.values))
    basis = Basis.of(filled, ramps=[1] * sample.width)
    shapes = Shapes.of(basis, bends=[0] * sample.width)
    coefficients, _, _ = Ridge.over(shapes, sample.width).approach(basis, filled)
    model = basis.model(coefficients)
    terms = {
        column: replace(term, missing=float(term(fills[[column]])[0]))
        for column, term in model.terms.items()
    }
    return Single(replace(model, terms=terms))
