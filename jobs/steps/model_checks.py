"""Checks of the model in service that need no new results."""

from collections.abc import Iterator

from riskward.jobs.runtime.open_site import OpenSite
from riskward.models.training.cautions import (
    question_auc,
    question_missingness,
    question_sample_size,
)
from riskward.types.alert import Alert
from riskward.warehouse.models.scorecards import read_training_size
from riskward.warehouse.models.store import ServingModel


def question_model(site: OpenSite, model: ServingModel) -> Iterator[Alert]:
    """Yield an alert for each reason to doubt the model itself."""
    outcome, terms = model.outcome, model.scorecard.terms
    if model.auc_lower <= 0.5:
        facts = {"auc": model.auc, "lower": model.auc_lower}
        yield Alert("discrimination", "action", "no_signal", outcome, facts=facts)
    else:
        yield from question_auc(model.auc, model.scorecard, outcome)
        yield from question_missingness(model.scorecard, outcome)
    size = read_training_size(site.warehouse.database, model.model_id)
    parameters = size.rejected_features + sum(term.parameters for term in terms)
    yield from question_sample_size(parameters, size.people, size.positives, model.auc, outcome)
