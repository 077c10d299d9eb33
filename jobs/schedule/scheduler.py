"""One night per local date, until stopped.

A cron trigger would fire twice, or not at all, when the clocks change, and knows nothing of
downtime. So APScheduler only asks, every few seconds, and the history of runs decides.
"""

import logging
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from threading import Event
from time import monotonic

from apscheduler.schedulers.background import BackgroundScheduler

from riskward.config.salvage import salvage_settings
from riskward.config.schedule import ScheduleSettings, read_schedule
from riskward.config.settings import read_settings
from riskward.errors import BusyError, SiteError, StuckLockError
from riskward.jobs.failures.handling import record_failure
from riskward.jobs.failures.mail import must_stay_unchanged, report_failure
from riskward.jobs.runtime.attempts import last_attempt, note_attempt
from riskward.jobs.runtime.lock import holding_lock
from riskward.jobs.runtime.logs import describe, log, log_error, logging_to
from riskward.jobs.runtime.open_site import locked
from riskward.jobs.schedule.due import next_night, owed_night
from riskward.jobs.schedule.tries import Tries
from riskward.paths import SiteFolder
from riskward.reports.mail.outbox import Outbox
from riskward.types.run import Attempt, RunHistory
from riskward.warehouse.queries import published

TICK_SECONDS = 2
BETWEEN_MAIL_TRIES = timedelta(minutes=30)
LONG_AGO = datetime.min.replace(tzinfo=UTC)


def run_nightly(folder: SiteFolder) -> None:
    """Run the nights until SIGTERM or Ctrl-C. One under way is undone, and runs at the restart."""
    try:
        history = _run_history(folder)
    except published.UnreadableWarehouseError:
        history = RunHistory.empty()
    read_settings(folder.settings)
    folder.require(folder.private)
    scheduler = Scheduler(folder)
    with (
        holding_lock(folder, "another scheduler", name="scheduler-lock"),
        logging_to(folder, "scheduler"),
    ):
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: scheduler.stopping.set())
        upcoming = next_night(read_schedule(folder.settings), history, scheduler.clock())
        log.info("Scheduler started. Next night: %s.", f"{upcoming:%Y-%m-%d %H:%M %Z}")
        # It would warn of every tick that is skipped while a night runs.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        timer = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        job = timer.add_job(scheduler.tick, "interval", seconds=TICK_SECONDS)
        timer.start()
        while not scheduler.stopping.is_set():
            # After the clock is set back, the next tick would lie that far ahead.
            job.modify(next_run_time=scheduler.clock())
            scheduler.stopping.wait(60)
        timer.shutdown()
        log.info("Scheduler stopped.")


@dataclass
class Scheduler:
    """A loop that starts each night when it is due, and reports one that cannot report itself."""

    folder: SiteFolder
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    stopping: Event = field(default_factory=Event)
    tries: Tries = field(default_factory=lambda: Tries(date.min))
    tries_left: int = 0
    is_settled: bool = False
    """Whether nothing more is to be done for this night."""
    blocked_since: datetime | None = None
    next_try: datetime = LONG_AGO
    next_mail_try: datetime = LONG_AGO

    def tick(self) -> None:
        """Try the night if it is time to, and send the mail that waits."""
        schedule, now = read_schedule(self.folder.settings), self.clock()
        if (night := schedule.latest_due(now)) != self.tries.night:
            self.tries, self.is_settled = Tries.read(self.folder, night), False
            self.blocked_since, self.next_try, self.next_mail_try = None, LONG_AGO, LONG_AGO
        try:
            if not self.is_settled and now >= self.next_try:
                self._run_if_due(schedule, now)
            if now >= self.next_mail_try:
                self.next_mail_try = now + BETWEEN_MAIL_TRIES
                self._deliver_mail()
        except BusyError:
            return
        except Exception as error:
            log_error("The scheduler could not use the site", error)
            self.next_try = now + timedelta(minutes=max(1, schedule.retry_minutes))

    def _run_if_due(self, schedule: ScheduleSettings, now: datetime) -> None:
        if not self._is_owed(schedule, now):
            self.is_settled = True
        elif self._is_locked():
            self.blocked_since = self.blocked_since or now
            if now - self.blocked_since > schedule.time_limit:
                self._report(StuckLockError())
        elif self.tries.used > schedule.retries:
            # The scheduler was killed with its last try, or has been restarted since.
            self.is_settled = True
            self._report(ChildProcessError())
        else:
            self.blocked_since = None
            self._try(schedule, now)

    def _is_owed(self, schedule: ScheduleSettings, now: datetime) -> bool:
        try:
            history, attempt = _run_history(self.folder), last_attempt(self.folder)
            return bool(owed_night(schedule, history, attempt, now))
        except (SiteError, OSError):
            # The night publishes the warehouse anew, or else says what is wrong.
            return True

    def _is_locked(self) -> bool:
        try:
            with suppress(OSError), holding_lock(self.folder, "the scheduler"):
                pass
        except BusyError:
            return True
        return False

    def _try(self, schedule: ScheduleSettings, now: datetime) -> None:
        night, earlier = self.tries.night, last_attempt(self.folder)
        self.tries_left = schedule.retries - self.tries.used
        self.tries = Tries(night, self.tries.used + 1).save(self.folder)
        log.info("Night of %s started.", night)
        try:
            status = self.run_child(night, schedule.time_limit.total_seconds())
        except OSError as error:
            log_error("No process could be started", error)
            status = 1
        self.next_try = self.clock() + timedelta(minutes=schedule.retry_minutes)
        self.next_mail_try = self.clock() + BETWEEN_MAIL_TRIES
        self.is_settled = status == 0 or not self.tries_left
        if status == 0:
            self.tries = Tries(night).save(self.folder)
            log.info("Night of %s done.", night)
            return
        ending = "was stopped" if status is None else f"ended with status {status}"
        log.error("Night of %s %s. `riskward status` says more.", night, ending)
        was_killed, noted = status is None or status < 0, last_attempt(self.folder)
        if not was_killed and noted and noted != earlier and noted.state != "interrupted":
            # The night has recorded its own failure, and mailed it if this was the last try.
            self.tries = self.tries._replace(is_reported=not self.tries_left).save(self.folder)
            return
        is_late = status is None and not self.stopping.is_set()
        cause = TimeoutError() if is_late else ChildProcessError()
        self._record(
            Attempt(night, now, True, "killed" if was_killed else "failed", describe(cause))
        )
        if not self.tries_left:
            self._report(cause)

    def _record(self, failed: Attempt) -> None:
        if must_stay_unchanged(self.folder, None):
            return
        try:
            with locked(self.folder, "the scheduler"):
                record_failure(self.folder, failed)
        except Exception as error:
            log_error("The failure could not be added to the warehouse", error)
            with suppress(OSError):
                note_attempt(self.folder, failed)

    def _report(self, error: Exception) -> None:
        if not self.tries.is_reported:
            log.error("Night of %s is reported as FAILED.", self.tries.night)
            report_failure(self.folder, self.tries.night, error)
            self.tries = self.tries._replace(is_reported=True).save(self.folder)

    def run_child(self, night: date, seconds: float) -> int | None:
        """Run a night in a process of its own. Return its exit status, or None if it was stopped.

        What it prints could quote a record, and is dropped.
        """
        options = ["--site", self.folder.root, "--as-of", night, "--tries-left", self.tries_left]
        # Without -P, a file in the current folder could stand in for a library.
        command = [sys.executable, "-P", "-m", "riskward", "run", *map(str, options)]
        deadline = monotonic() + seconds
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as child:
            while monotonic() < deadline and not self.stopping.is_set():
                with suppress(subprocess.TimeoutExpired):
                    return child.wait(0.2)
            child.kill()
        return None

    def _deliver_mail(self) -> None:
        outbox = Outbox(self.folder.outbox)
        if outbox.waiting() and (email := salvage_settings(self.folder.settings)[1]):
            with holding_lock(self.folder, "the scheduler, which is sending mail"):
                log.info("%s", outbox.deliver(email) or "The mail that waited was sent.")


def _run_history(folder: SiteFolder) -> RunHistory:
    with published.reading(folder) as database:
        return published.run_history(database)
