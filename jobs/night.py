"""One night, step by step. The steps themselves are in `jobs/steps`."""

import os
from contextlib import nullcontext
from datetime import UTC, date, datetime

from riskward.config.schedule import read_schedule
from riskward.errors import SiteError
from riskward.jobs.failures.handling import (
    attempting,
    guarded,
    is_last_try_after_kill,
    raise_failures,
)
from riskward.jobs.failures.mail import failure_reported
from riskward.jobs.runtime.clock import correct_future_dates
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.runtime.retention import rename_future_reports
from riskward.jobs.steps.load import load_inbox, watch_inbox
from riskward.jobs.steps.monitor import monitor
from riskward.jobs.steps.publish import publish
from riskward.jobs.steps.pull import pull_sources
from riskward.jobs.steps.report import Drafting, send_report
from riskward.jobs.steps.retrain import retrain
from riskward.jobs.steps.score import score_records
from riskward.models.training.crossfit import one_blas_thread
from riskward.paths import SiteFolder
from riskward.types.run import Attempt, Night, Run
from riskward.warehouse.ingest.windows import close_windows
from riskward.warehouse.models.store import has_models
from riskward.warehouse.queries.published import last_night
from riskward.warehouse.upkeep.audit_log import watching_model
from riskward.warehouse.upkeep.runs import finish_run, start_run


def run_night(
    folder: SiteFolder,
    night: date,
    tries_left: int | None = None,
    *,
    reported: bool = True,
    trust_clock: bool = False,
) -> Night:
    """Load, score, monitor, retrain, publish and report, as of a date.

    Only the scheduler gives `tries_left`. A failure that it will try again is not reported yet.
    """
    # A replay may play nights that are still to come.
    today = max(night, read_schedule(folder.settings).today())
    had_inbox = os.path.lexists(folder.inbox)
    attempt = Attempt(night, datetime.now(UTC), scheduled=tries_left is not None)
    may_train = not is_last_try_after_kill(folder, night, tries_left)
    with (
        nullcontext() if tries_left else failure_reported(folder, night),
        attempting(folder, attempt) as site,
    ):
        correct_future_dates(site.warehouse, attempt, today, trust_clock=trust_clock)
        run = start_run(site.warehouse, attempt)
        with run.step("load"):
            pull_sources(site, night)
            load_inbox(site, night)
        work_on_loads(site, run, may_train=may_train)
        watch_inbox(site, night, had_inbox=had_inbox)
        finish_run(site.warehouse, run)
        # A push may still add an alert, which the report must show.
        report, is_settled = Drafting(site), reported and not site.settings.targets
        with run.step("publish"):
            publish(site, night, meanwhile=report.ahead() if is_settled else None)
        rename_future_reports(folder, night, today)
        if reported:
            with run.step("report"):
                send_report(site, report)
        summary = last_night(site.warehouse.database, folder)
    raise_failures(run)
    assert summary is not None
    return summary


@one_blas_thread()
def work_on_loads(site: OpenSite, run: Run, *, may_train: bool = True) -> None:
    """Do all that lies between loading and publishing. A replay's nights are made of this too."""
    with run.step("load"):
        site.warehouse.database.run("runs/claim_loads", run_id=run.run_id)
        close_windows(site.warehouse, run.run_id)
    # A first night has nothing to score or monitor until it has a model.
    if had_models := has_models(site.warehouse):
        # Before any retraining, so that each score is from a model that never saw the record.
        _score(site, run, site.outcomes)
        _monitor(site, run)
    promoted = _retrain(site, run, may_train)
    _score(site, run, promoted)
    if promoted or not had_models:
        _monitor(site, run)


def _score(site: OpenSite, run: Run, outcomes: list[str]) -> None:
    for outcome in outcomes:
        with guarded(site, run, "score", outcome):
            score_records(site, run, outcome)


def _monitor(site: OpenSite, run: Run) -> None:
    with guarded(site, run, "monitor"):
        site.warehouse.database.run("runs/ease_alerts", night=run.night)
        monitor(site, run.night, for_readers=run.is_published)


def _retrain(site: OpenSite, run: Run, may_train: bool) -> list[str]:
    """Retrain where it is due, and return the outcomes that have a new model in service."""
    promoted = []
    for outcome in site.outcomes:
        with guarded(site, run, "train", outcome), watching_model(site.warehouse, outcome):
            if not may_train:
                raise SiteError("It was left out, since the try before was killed or too slow.")
            if retrain(site, run, outcome):
                promoted.append(outcome)
    return promoted
