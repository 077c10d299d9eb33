"""A first model, a challenger when results have arrived, and a new fit when the old is void."""

from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.last_check import check_update
from riskward.reports.i18n.translator import Translator
from riskward.types.alert import Alert
from riskward.types.run import Run
from riskward.warehouse.models.store import (
    MAX_OUTDATED,
    VOID,
    ServingModel,
    Waiting,
    awaits_a_person,
    model_in_service,
    outdated_share,
    overlooks_untested,
    put_in_service,
    read_model,
    read_waiting,
    set_waiting,
    undo_misdated,
    withdraw,
)
from riskward.warehouse.models.training_data import (
    note_weighed,
    read_result_counts,
    results_changed,
)
from riskward.warehouse.working import Warehouse


def retrain(site: OpenSite, run: Run, outcome: str) -> bool:
    """Update the outcome's model if that is called for, and tell whether another now serves."""
    warehouse = site.warehouse
    serving = model_in_service(warehouse, outcome)
    was_misdated = bool(serving and serving.is_misdated)
    if serving and was_misdated:
        with warehouse.transaction():
            serving = undo_misdated(warehouse, serving)
    why = _why_afresh(warehouse, serving)
    waiting = _still_waiting(site, run, outcome)
    if not (why or was_misdated or results_changed(warehouse, outcome)):
        return False
    replaced = _reconsider(site, run, outcome, serving, why, waiting)
    note_weighed(warehouse, outcome)
    return replaced or was_misdated


def _why_afresh(warehouse: Warehouse, serving: ServingModel | None) -> str | None:
    """The reason, if any, for a new fit whether or not results have changed."""
    if serving is None or serving.is_misdated:
        return "first"
    if not serving.follows_settings:
        return "settings"
    return "untested" if overlooks_untested(warehouse, serving) else None


def _still_waiting(site: OpenSite, run: Run, outcome: str) -> Waiting | None:
    """The update that was too large, unless what it learned from has since been taken back."""
    warehouse = site.warehouse
    if (waiting := read_waiting(warehouse, outcome)) is None:
        return None
    model = read_model(warehouse.database, warehouse.layout, waiting.model_id)
    if model and outdated_share(warehouse, model) <= MAX_OUTDATED:
        return waiting
    set_waiting(warehouse, outcome, None)
    keep_alerts(site, run.night, outcome, "update", [])
    return None


def _reconsider(
    site: OpenSite,
    run: Run,
    outcome: str,
    serving: ServingModel | None,
    why: str | None,
    waiting: Waiting | None,
) -> bool:
    warehouse = site.warehouse
    news = read_result_counts(warehouse, outcome)
    outdated = outdated_share(warehouse, serving) if serving else 1
    if not why and outdated > MAX_OUTDATED:
        why = "outdated"
    had_one = serving is not None
    if outdated > VOID:
        serving = None
    held = serving is not None and (serving.held or site.settings.monitoring.promotion == "manual")
    is_offered = serving and why and (held or waiting) and awaits_a_person(warehouse, serving)
    if serving and not news.arrived and (not why or is_offered):
        return False

    # Only a night that trains pays for the import of the fitting code.
    from riskward.jobs.steps.fitting import challenge, fit_from_scratch

    with warehouse.transaction():
        if serving and not why:
            better = challenge(site, run, serving, news, held=held)
        elif not (better := fit_from_scratch(site, run, outcome, why or "first", news, held=held)):
            withdraw(warehouse, [outcome])
            return had_one
        if serving is None:
            withdraw(warehouse, [outcome])
        if not better:
            # A correction is weighed anew each night on all of its evidence. A refit is not.
            if not waiting or waiting.is_correction:
                _keep_waiting(site, run, outcome, None)
            return False
        # A person has asked for whatever new settings bring, but not for results that are in doubt.
        before = serving if why != "settings" or waiting else None
        alert = None
        if before:
            alert = check_update(warehouse, before, *better, run.night, is_waiting=bool(waiting))
        if held and not alert:
            facts = {"model": better.model_id}
            alert = Alert("model_waiting", "watch", "model_waiting", outcome, facts=facts)
        _keep_waiting(site, run, outcome, alert)
        if not alert:
            replaced = before.model_id if before else None
            put_in_service(warehouse, outcome, better.model_id, replaced=replaced)
    return not alert


def _keep_waiting(site: OpenSite, run: Run, outcome: str, alert: Alert | None) -> None:
    """From tonight only this alert's model waits, or none."""
    say = Translator(site.settings.language)
    too_large = int(alert.facts["model"]) if alert and alert.cause != "model_waiting" else None
    set_waiting(site.warehouse, outcome, too_large, say("join.sentences") + say("why.too_large"))
    keep_alerts(site, run.night, outcome, "update", [alert] if alert else [])
