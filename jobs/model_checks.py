"""Doubts about the model in service that need no new results."""

from riskward.jobs.opening import OpenSite
from riskward.records.alert import Alert
from riskward.warehouse.model_store import ServingModel

KINDS: tuple[str, ...] = ("discrimination",)
"""The kinds of alert that are raised here."""


def question_model(site: OpenSite, model: ServingModel) -> list[Alert]:
    """Return an alert for each reason to doubt the model itself."""
    if model.auc_lower > 0.5:
        return []
    facts = {"auc": model.auc, "lower": model.auc_lower}
    return [Alert("discrimination", "action", "no_signal", model.outcome, facts=facts)]
