"""A new model, when there is none or results have arrived."""

from riskward.config.model import MIN_PER_CLASS
from riskward.jobs.alerting import keep_alerts
from riskward.jobs.leaks import without_leaks
from riskward.jobs.opening import OpenSite
from riskward.models.training import train
from riskward.records.alert import Alert
from riskward.records.run import Run
from riskward.warehouse.model_store import model_in_service, put_in_service, store_model
from riskward.warehouse.training import class_counts, read_labelled


def retrain(site: OpenSite, run: Run, outcome: str) -> None:
    warehouse, settings = site.warehouse, site.settings
    serving = model_in_service(warehouse, outcome)
    positives, negatives, new_results = class_counts(warehouse, outcome)
    with warehouse.transaction():
        if min(positives, negatives) < MIN_PER_CLASS:
            facts = {"needed": MIN_PER_CLASS, "positives": positives, "negatives": negatives}
            alert = Alert("too_few_results", "action", "too_few_to_train", outcome, facts=facts)
            keep_alerts(site, run.night, outcome, [alert.kind], [alert])
            return
        keep_alerts(site, run.night, outcome, ["too_few_results"], [])
        if serving and serving.follows_settings and not new_results:
            return
        labelled = read_labelled(warehouse, outcome, only_complete=False)
        records = without_leaks(site, outcome, labelled.training_set, run.night)
        model = train(records, settings.model, settings.tiers)
        reason = "trained on the newest results" if serving else "the first model"
        model_id = store_model(warehouse, run, outcome, model, labelled, reason)
        put_in_service(warehouse, outcome, model_id)
