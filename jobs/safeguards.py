"""What becomes of a night, or of one step of it, that fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from traceback import format_exception

from riskward.config.folder import SiteFolder
from riskward.errors import RefusedError, RiskwardError, is_disk_full
from riskward.jobs.alerting import keep_alerts
from riskward.jobs.attempts import last_attempt, note_attempt, under_way
from riskward.jobs.logs import describe, log, log_error, logging_to
from riskward.jobs.opening import OpenSite, changing_site, locked
from riskward.jobs.progress import showing
from riskward.jobs.publishing import publish
from riskward.jobs.recovery import recover
from riskward.records.alert import Alert
from riskward.records.run import Attempt, Failure, Run
from riskward.warehouse.runs import add_failed_run


@contextmanager
def attempting(folder: SiteFolder, attempt: Attempt) -> Iterator[OpenSite]:
    """The site, open for a night. One that fails is undone, and then put on record."""
    with locked(folder, f"the night of {attempt.night}") as version, logging_to(folder, "nights"):
        log.info("Night of %s started.", attempt.night)
        has_begun = False
        try:
            with changing_site(folder, version) as site, under_way(folder, attempt):
                has_begun = True
                yield site
        except Exception as error:
            log_error(f"Night of {attempt.night} failed", error)
            # A refusal changes nothing, unless nobody is there to read it.
            if has_begun or attempt.scheduled or not isinstance(error, RefusedError):
                record_failure(folder, attempt._replace(state="failed"), error)
            raise
        log.info("Night of %s ended.", attempt.night)


def record_failure(folder: SiteFolder, attempt: Attempt, error: BaseException) -> None:
    """Under the lock. What stopped the night may stop this too, and must not be hidden by that."""
    failed = attempt._replace(error=describe(error))
    with suppress(OSError):
        note_attempt(folder, failed)
    with suppress(Exception), changing_site(folder, recover(folder)) as site:
        add_failed_run(site.warehouse, failed)
        publish(site, failed.night)


@contextmanager
def guarded(site: OpenSite, run: Run, step: str, outcome: str | None = None) -> Iterator[None]:
    """A step that the night can do without: if it fails, an alert says so and the rest goes on."""
    try:
        with run.step(step), showing(f"{step} {outcome or ''}".strip()):
            yield
    except Exception as error:
        if is_disk_full(error):
            raise
        run.failures.append(Failure(step, outcome, error, describe(error)))
        log_error(run.failures[-1].title, error)
    kind = f"{step}_failed"
    alerts = [
        Alert(kind, "action", kind, outcome, facts={"detail": failure.description})
        for failure in run.failures
        if (failure.step, failure.outcome) == (step, outcome)
    ]
    with site.warehouse.transaction():
        keep_alerts(site, run.night, outcome, [kind], alerts[:1])


def is_last_resort(folder: SiteFolder, night: date, tries_left: int | None) -> bool:
    """Whether this is the last try after one that was killed, most likely while it trained."""
    before = last_attempt(folder) if tries_left == 0 else None
    return before is not None and (before.night, before.state) == (night, "killed")


def raise_failures(run: Run) -> None:
    """Whoever started the night gets the whole errors, which no log or report may hold."""
    errors = [
        f"{failure.title}: {error if isinstance(error, RiskwardError) else _traceback(error)}"
        for failure in run.failures
        for error in [failure.error]
    ]
    if errors:
        summary = f"The rest of the night of {run.night} was published."
        raise RiskwardError("\n".join([*errors, summary])) from run.failures[0].error


def _traceback(error: Exception) -> str:
    return "".join(format_exception(error)).rstrip()
