"""A person's decisions about a model or an alert. Each ends by publishing."""

from datetime import date

from riskward.errors import QueryError, SettingsError
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.monitor import monitor
from riskward.jobs.steps.publish import publish
from riskward.jobs.steps.retrain import keep_waiting
from riskward.jobs.steps.score import score_records
from riskward.types.run import Run
from riskward.types.stored_model import StoredModel
from riskward.warehouse.models.service import put_in_service
from riskward.warehouse.models.store import model_in_service, usability
from riskward.warehouse.models.stored_models import find_model, read_models
from riskward.warehouse.upkeep import audit_log


def promote(site: OpenSite, model_id: int, reason: str | None, today: date) -> StoredModel:
    """Put a model in service. Later nights may replace it again, if promotion is automatic."""
    return _serve(site, find_model(site.warehouse.database, model_id), "promotion", reason, today)


def roll_back(
    site: OpenSite, model_id: int | None, outcome: str | None, reason: str | None, today: date
) -> StoredModel:
    """Go back to this model, or else to the one that served before, and hold it there."""
    database = site.warehouse.database
    if model_id is not None:
        return _serve(site, find_model(database, model_id), "rollback", reason, today)
    serving = find_model(database, None, outcome)
    earlier = [
        model
        for model in read_models(database)
        if model.outcome == serving.outcome and model.promoted and model.model_id < serving.model_id
    ]
    if not earlier:
        raise QueryError(
            f"No model served before model {serving.model_id}. To keep that one in service, "
            f"name it: riskward models rollback {serving.model_id}"
        )
    return _serve(site, earlier[-1], "rollback", reason, today)


def release(site: OpenSite, outcome: str | None, reason: str | None, today: date) -> StoredModel:
    """End a rollback, so that a better model may be promoted again."""
    serving = find_model(site.warehouse.database, None, outcome)
    if not serving.held:
        raise QueryError(f"Model {serving.model_id} is not held, so there is nothing to release.")
    return _serve(site, serving, "release", reason, today)


def acknowledge(site: OpenSite, alert_id: int, reason: str, today: date) -> None:
    """Mark an open alert as needing no more attention, and keep the reason with it."""
    if not reason.strip():
        raise SettingsError("Say why the alert needs no more attention: it is kept with the alert.")
    database = site.warehouse.database
    if not database.rows("alerts/acknowledge", alert_id=alert_id, reason=reason, today=today):
        raise QueryError(f"No alert {alert_id} is open. See them with: riskward alerts list")
    audit_log.log(site.warehouse, "acknowledgement", f"alert {alert_id}", reason)
    publish(site, today)


def _serve(
    site: OpenSite, model: StoredModel, action: str, reason: str | None, today: date
) -> StoredModel:
    warehouse, outcome = site.warehouse, model.outcome
    # Its scores count as the last night's, since the clinic sees them before the next results.
    [last] = warehouse.database.dicts("runs/last")
    run = Run(last["run_id"], last["night"])
    with warehouse.transaction():
        put_in_service(warehouse, model.model_id, held=action == "rollback")
        audit_log.log(warehouse, action, f"model {model.model_id}", reason)
        if outcome not in site.outcomes or not (serving := model_in_service(warehouse, outcome)):
            raise SettingsError(
                f"Model {model.model_id} needs a column that the settings no longer use that way. "
                "Restore the settings, or choose another from: riskward models list"
            )
        if usability(warehouse, serving) == "void":
            raise QueryError(
                f"Model {model.model_id} is an old challenger or was made under a wrong clock, or "
                "most of what it learned from has since changed. "
                "Choose another from: riskward models list"
            )
        if not model.in_service:
            keep_waiting(site, run.night, outcome, None)
    score_records(site, run, outcome)
    monitor(site, run.night)
    publish(site, today)
    return find_model(warehouse.database, model.model_id)
