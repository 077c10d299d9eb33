"""Ridge logistic regression: a straight line for each number, with the penalty set by evidence."""

from riskward.config.model import ModelSettings
from riskward.models.basis import Basis
from riskward.models.methods import Method, Single
from riskward.models.ridge import Ridge
from riskward.models.sample import Sample
from riskward.models.shapes import Shapes


def fit(sample: Sample, settings: ModelSettings) -> Single:
    """One ramp from a number's least value to its greatest is a straight line."""
    basis = Basis.of(sample, ramps=[1] * sample.width)
    shapes = Shapes.of(basis, bends=[0] * sample.width)
    likelihood, ridge = Ridge.over(shapes, sample.width).approach(basis, sample)
    return Single(basis.model(ridge.fit(likelihood)))


METHOD = Method(fit, fills=True)
