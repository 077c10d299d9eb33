"""A first model, a challenger when results have arrived, and a new fit when the old is void."""

from riskward.jobs.alerting import keep_alerts
from riskward.jobs.opening import OpenSite
from riskward.records.alert import Alert
from riskward.records.run import Run
from riskward.warehouse.model_store import (
    MOST_OUTDATED,
    VOID,
    ServingModel,
    awaits_a_person,
    model_in_service,
    outdated_share,
    overlooks_untested,
    put_in_service,
    withdraw,
)
from riskward.warehouse.training import note_weighed, read_news, results_changed
from riskward.warehouse.working import Warehouse


def retrain(site: OpenSite, run: Run, outcome: str) -> bool:
    """Whether another model is in service afterwards."""
    warehouse = site.warehouse
    serving = model_in_service(warehouse, outcome)
    why = _why_afresh(warehouse, serving)
    if not why and not results_changed(warehouse, outcome):
        return False
    replaced = _reconsider(site, run, outcome, serving, why)
    note_weighed(warehouse, outcome)
    return replaced


def _why_afresh(warehouse: Warehouse, serving: ServingModel | None) -> str | None:
    """The reason, if any, for a new fit whether or not results have changed."""
    if serving is None:
        return "first"
    if not serving.follows_settings:
        return "settings"
    return "untested" if overlooks_untested(warehouse, serving) else None


def _reconsider(
    site: OpenSite, run: Run, outcome: str, serving: ServingModel | None, why: str | None
) -> bool:
    warehouse = site.warehouse
    news = read_news(warehouse, outcome)
    outdated = outdated_share(warehouse, serving) if serving else 1
    if not why and outdated > MOST_OUTDATED:
        why = "outdated"
    if outdated > VOID:
        serving = None
    held = serving is not None and (serving.held or site.settings.monitoring.promotion == "manual")
    if serving and not news.arrived and (not why or (held and awaits_a_person(warehouse, serving))):
        return False

    # Only a night that trains pays for the import of the fitting code.
    from riskward.jobs.fitting import challenge, fit_outright

    with warehouse.transaction():
        if serving and not why:
            better = challenge(site, run, serving, news, held=held)
        elif not (better := fit_outright(site, run, outcome, why or "first", news, held=held)):
            withdraw(warehouse, [outcome])
            return why != "first"
        waiting = Alert(
            "model_waiting", "watch", "model_waiting", outcome, facts={"model": better or 0}
        )
        keep_alerts(site, run.night, outcome, [waiting.kind], [waiting] if better and held else [])
        if serving is None:
            withdraw(warehouse, [outcome])
        if better and not held:
            put_in_service(warehouse, outcome, better)
    return bool(better and not held)
