"""What becomes of a night, or of one step of it, that fails."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from traceback import format_exception

from riskward.errors import BusyError, RiskwardError, SettingsError, SiteError, is_disk_full
from riskward.jobs.failures.mail import must_stay_unchanged
from riskward.jobs.runtime.attempts import last_attempt, note_attempt, under_way
from riskward.jobs.runtime.logs import describe, log, log_error, logging_to
from riskward.jobs.runtime.open_site import OpenSite, locked
from riskward.jobs.runtime.progress import showing
from riskward.jobs.runtime.recovery import recover
from riskward.jobs.session import changing_site
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.publish import publish
from riskward.paths import SiteFolder
from riskward.types.alert_kinds import alert_for
from riskward.types.run import Attempt, Failure, Run
from riskward.warehouse.db.database import STORAGE_ERRORS
from riskward.warehouse.upkeep.integrity import check_integrity
from riskward.warehouse.upkeep.runs import add_failed_run


@contextmanager
def attempting(folder: SiteFolder, attempt: Attempt) -> Iterator[OpenSite]:
    """Open the site for a night. One that fails is undone, and then put on record."""
    with ExitStack() as stack:
        try:
            folder.check_path()
            version = stack.enter_context(locked(folder, f"the night of {attempt.night}"))
            stack.enter_context(logging_to(folder, "nights"))
        except BusyError:
            raise
        except Exception as error:
            if folder.settings.exists() and not must_stay_unchanged(folder, error):
                with suppress(OSError):
                    note_attempt(folder, attempt._replace(state="failed", error=describe(error)))
            raise
        log.info("Night of %s started.", attempt.night)
        has_begun = False
        try:
            with changing_site(folder, version) as site, under_way(folder, attempt):
                has_begun = True
                yield site
        except Exception as error:
            cause = _damage_behind(folder, error) or error
            log_error(f"Night of {attempt.night} failed", cause)
            # Wrong settings change nothing, unless nobody is there to read the refusal.
            if has_begun or attempt.scheduled or not isinstance(error, SettingsError):
                record_failure(folder, attempt._replace(state="failed", error=describe(cause)))
            if cause is error:
                raise
            raise cause from error
        log.info("Night of %s ended.", attempt.night)


def _damage_behind(folder: SiteFolder, error: Exception) -> SiteError | None:
    """Return the damage that explains an error of DuckDB's, with the way to recover from it."""
    if isinstance(error, STORAGE_ERRORS) and not is_disk_full(error):
        try:
            check_integrity(folder)
        except SiteError as damage:
            return damage
    return None


def record_failure(folder: SiteFolder, failed: Attempt) -> None:
    """Note a failed try for `status`, and add it to `runs`. The caller holds the lock.

    What stopped the night may stop this too, and must not be hidden by that.
    """
    with suppress(OSError):
        note_attempt(folder, failed)
    with suppress(Exception), changing_site(folder, recover(folder)) as site:
        add_failed_run(site.warehouse, failed)
        publish(site, failed.night)


@contextmanager
def guarded(site: OpenSite, run: Run, step: str, outcome: str | None = None) -> Iterator[None]:
    """Run a step that the night can do without. If it fails, an alert says so."""
    try:
        with run.step(step), showing(f"{step} {outcome or ''}".strip()):
            yield
    except Exception as error:
        if is_disk_full(error) or isinstance(error, STORAGE_ERRORS):
            raise
        run.failures.append(Failure(step, outcome, error, describe(error)))
        log_error(run.failures[-1].title, error)
    alerts = [
        alert_for(f"{step}_failed", outcome, detail=failure.description)
        for failure in run.failures
        if (failure.step, failure.outcome) == (step, outcome)
    ]
    with site.warehouse.transaction():
        keep_alerts(site, run.night, outcome, step, alerts[:1])


def is_last_try_after_kill(folder: SiteFolder, night: date, tries_left: int | None) -> bool:
    """Tell whether this is the last try after one that was killed, most likely in training."""
    before = last_attempt(folder) if tries_left == 0 else None
    return (
        before is not None and before.night == night and before.state in ("killed", "interrupted")
    )


def raise_failures(run: Run) -> None:
    """Raise the failed steps' full errors for whoever started the night. No log may hold them."""
    errors = []
    for failure in run.failures:
        error = failure.error
        text = error if isinstance(error, RiskwardError) else "".join(format_exception(error))
        errors.append(f"{failure.title}: {text}".rstrip())
    if errors:
        summary = f"The rest of the night of {run.night} was published."
        raise RiskwardError("\n".join([*errors, summary])) from run.failures[0].error
