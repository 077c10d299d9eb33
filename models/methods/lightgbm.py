"""LightGBM as a method, for studies."""

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Sample
from riskward.models.learners.boosting import Boosted, Hyperparameters, library
from riskward.models.methods.base import Members


def fit(sample: Sample, settings: ModelSettings, tuned: Hyperparameters) -> Members:
    """Fit boosted trees with the hyperparameters that the trial's grid search chose."""
    boosted = Boosted.of(sample, tuned)
    facts = {kind: boosted.importances(kind) for kind in ("gain", "split")}
    return Members(boosted.logits, facts=facts)


def check(name: str, records: int, rarer: int) -> None:
    """Refuse if LightGBM cannot be loaded."""
    library()
