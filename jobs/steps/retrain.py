"""Whether tonight needs a new model, and whether that goes into service or waits for a person."""

from datetime import date

from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.fitting import challenge, fit_from_scratch
from riskward.jobs.steps.last_check import check_update
from riskward.reports.i18n.translator import Translator
from riskward.types.alert import Alert
from riskward.types.alert_kinds import alert_for
from riskward.types.run import Run
from riskward.warehouse.models import service, store, training_data
from riskward.warehouse.models.service import WaitingUpdate
from riskward.warehouse.models.store import ServingModel
from riskward.warehouse.working import Warehouse


def retrain(site: OpenSite, run: Run, outcome: str) -> bool:
    """Update the outcome's model if that is called for, and tell whether another now serves."""
    warehouse = site.warehouse
    serving = store.model_in_service(warehouse, outcome)
    was_misdated = bool(serving and serving.is_misdated)
    if serving and was_misdated:
        with warehouse.transaction():
            serving = service.undo_misdated(warehouse, serving)
    why = _why_refit(warehouse, serving)
    waiting = _still_waiting(site, run, outcome)
    has_new_results = warehouse.database.value("models/has_new_results", outcome=outcome)
    if not (why or was_misdated or has_new_results):
        return False
    usability = store.usability(warehouse, serving)
    if usability != "usable":
        why = why or "outdated"
    with warehouse.transaction():
        if serving and usability != "void":
            changed = _update(site, run, serving, why, waiting)
        else:
            changed = _start_over(site, run, outcome, why or "first") or serving is not None
        warehouse.database.run("models/note_results_seen", outcome=outcome)
    return changed or was_misdated


def keep_waiting(site: OpenSite, night: date, outcome: str, alert: Alert | None) -> None:
    """Let only this alert's model wait for a person from now on, or none."""
    database, say = site.warehouse.database, Translator(site.settings.language)
    too_large = int(alert.facts["model"]) if alert and alert.cause != "model_waiting" else None
    remark = say("join.sentences") + say("why.too_large")
    database.run("models/set_waiting", outcome=outcome, model_id=too_large, remark=remark)
    keep_alerts(site, night, outcome, "update", [alert] if alert else [])


def _why_refit(warehouse: Warehouse, serving: ServingModel | None) -> str | None:
    """Return the reason, if any, for a new fit whether or not results have changed."""
    if serving is None or serving.is_misdated:
        return "first"
    if not serving.follows_settings:
        return "settings"
    overlooks = warehouse.database.value("models/overlooks_untested", model_id=serving.model_id)
    return "untested" if overlooks else None


def _still_waiting(site: OpenSite, run: Run, outcome: str) -> WaitingUpdate | None:
    """Return the update that was too large, unless what it learned from has been taken back."""
    warehouse = site.warehouse
    if waiting := service.read_waiting(warehouse, outcome):
        model = store.read_model(warehouse.database, warehouse.layout, waiting.model_id)
        if store.usability(warehouse, model) == "usable":
            return waiting
        keep_waiting(site, run.night, outcome, None)
    return None


def _start_over(site: OpenSite, run: Run, outcome: str, why: str) -> bool:
    """Withdraw whatever served, and tell whether a new model could be fitted in its place."""
    counts = training_data.read_result_counts(site.warehouse, outcome)
    candidate = fit_from_scratch(site, run, outcome, why, counts, needs_approval=False)
    service.withdraw(site.warehouse, [outcome])
    if candidate:
        keep_waiting(site, run.night, outcome, None)
        service.put_in_service(site.warehouse, candidate.model_id)
    return candidate is not None


def _update(
    site: OpenSite, run: Run, serving: ServingModel, why: str | None, waiting: WaitingUpdate | None
) -> bool:
    """Refit the model if there is a reason `why`, or else challenge it, and tell if it has gone."""
    warehouse, outcome = site.warehouse, serving.outcome
    counts = training_data.read_result_counts(warehouse, outcome)
    needs_approval = serving.is_held or site.settings.monitoring.promotion == "manual"
    is_refit_on_offer = serving.has_successor and (needs_approval or waiting)
    if not counts.arrived and (not why or is_refit_on_offer):
        return False

    if why:
        candidate = fit_from_scratch(site, run, outcome, why, counts, needs_approval)
        if candidate is None:
            service.withdraw(warehouse, [outcome])
            return True
    elif (candidate := challenge(site, run, serving, counts, needs_approval)) is None:
        # A correction is weighed anew each night on all of its evidence. A refit is not.
        if not waiting or waiting.is_correction:
            keep_waiting(site, run.night, outcome, None)
        return False

    # A person has asked for whatever new settings bring, but not for results that are in doubt.
    alert, replaced = None, None
    if why != "settings" or waiting:
        alert = check_update(warehouse, serving, *candidate, run.night, is_waiting=bool(waiting))
        replaced = serving.model_id
    if needs_approval and not alert:
        alert = alert_for("model_waiting", outcome, model=candidate.model_id)
    keep_waiting(site, run.night, outcome, alert)
    if not alert:
        service.put_in_service(warehouse, candidate.model_id, replaced=replaced)
    return not alert
