"""Normal classes with one covariance. Unlike naive Bayes, it allows for correlated features."""

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Sample
from riskward.models.learners.gaussian import linear_bayes
from riskward.models.methods import Method, Single


def fit(sample: Sample, settings: ModelSettings) -> Single:
    """A straight line for each number, and a height for each level."""
    return Single(linear_bayes(sample, settings.var_smoothing, settings.fill))


METHOD = Method(fit, fills=True)
