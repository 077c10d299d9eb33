"""One night."""

from datetime import date

from riskward.config.folder import SiteFolder
from riskward.jobs.failure import failure_reported
from riskward.jobs.intake import load_inbox
from riskward.jobs.monitor import monitor
from riskward.jobs.opening import OpenSite, open_site
from riskward.jobs.publishing import publish
from riskward.jobs.report import report_night
from riskward.jobs.retrain import retrain
from riskward.jobs.scoring import score_records
from riskward.records.run import Run
from riskward.warehouse.model_store import has_models
from riskward.warehouse.runs import claim_loads, finish_run, start_run


def run_night(folder: SiteFolder, night: date) -> None:
    with failure_reported(folder, night), open_site(folder) as site:
        run = start_run(site.warehouse, night)
        try:
            _work(site, run)
        except Exception as error:
            finish_run(site.warehouse, run, str(error))
            publish(site, night)
            raise
        finish_run(site.warehouse, run)
        publish(site, night)
        report_night(folder, site.settings)


def _work(site: OpenSite, run: Run) -> None:
    with run.step("load"):
        load_inbox(site, run.night)
        claim_loads(site.warehouse, run)
    # Before any retraining, so that monitoring has scores from a model that never saw the record.
    for outcome in site.outcomes:
        with run.step("score"):
            score_records(site, run, outcome)
    # A first night has nothing to watch until it has a model.
    if watched := has_models(site.warehouse):
        with run.step("monitor"):
            monitor(site, run.night)
    promoted = False
    for outcome in site.outcomes:
        with run.step("train"):
            replaced = retrain(site, run, outcome)
        if replaced:
            promoted = True
            with run.step("score"):
                score_records(site, run, outcome)
    if promoted or not watched:
        with run.step("monitor"):
            monitor(site, run.night)
