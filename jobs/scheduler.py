"""One night per local date, until stopped.

A cron trigger would fire twice, or not at all, when the clocks change, and knows nothing of
downtime. So APScheduler only asks, every few seconds, and the ledger of nights decides.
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

from riskward.config.folder import SiteFolder
from riskward.config.salvage import salvage_settings
from riskward.config.settings import read_settings
from riskward.config.timetable import Timetable, read_timetable
from riskward.errors import BusyError, SiteError
from riskward.jobs.attempts import last_attempt
from riskward.jobs.due import next_night, owed_night
from riskward.jobs.failure import report_failure
from riskward.jobs.lock import holding_lock
from riskward.jobs.logs import log, log_error, logging_to
from riskward.jobs.opening import locked
from riskward.jobs.safeguards import record_failure
from riskward.records.run import Attempt, Ledger
from riskward.reports.outbox import Outbox
from riskward.warehouse import published

TICK_SECONDS = 2
BETWEEN_MAIL_TRIES = timedelta(minutes=30)
LONG_AGO = datetime.min.replace(tzinfo=UTC)


def run_nightly(folder: SiteFolder) -> None:
    """Until SIGTERM or Ctrl-C. A night under way is then undone, and runs at the restart."""
    ledger = _ledger(folder)
    read_settings(folder.settings)
    keeper = Keeper(folder)
    with (
        holding_lock(folder, "another scheduler", name="scheduler-lock"),
        logging_to(folder, "scheduler"),
    ):
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: keeper.stopping.set())
        upcoming = next_night(read_timetable(folder.settings), ledger, keeper.clock())
        log.info("Scheduler started. Next night: %s.", f"{upcoming:%Y-%m-%d %H:%M %Z}")
        # It would warn of every tick that is skipped while a night runs.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        job = scheduler.add_job(keeper.tick, "interval", seconds=TICK_SECONDS)
        scheduler.start()
        while not keeper.stopping.is_set():
            # After the clock is set back, the next tick would lie that far ahead.
            job.modify(next_run_time=keeper.clock())
            keeper.stopping.wait(60)
        scheduler.shutdown()
        log.info("Scheduler stopped.")


@dataclass
class Keeper:
    """Starts the night that is owed. It counts tries in memory, so a restart tries at once."""

    folder: SiteFolder
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    stopping: Event = field(default_factory=Event)
    night: date | None = None
    tries_left: int = 0
    next_try: datetime = LONG_AGO
    next_mail_try: datetime = LONG_AGO

    def tick(self) -> None:
        timetable, now = read_timetable(self.folder.settings), self.clock()
        if (night := timetable.latest_due(now)) != self.night:
            self.night, self.tries_left, self.next_try = night, 1 + timetable.retries, LONG_AGO
        try:
            if self.tries_left and now >= self.next_try:
                self._try(timetable, now)
            if now >= self.next_mail_try:
                self.next_mail_try = now + BETWEEN_MAIL_TRIES
                self._deliver_mail()
        except BusyError:
            return
        except Exception as error:
            log_error("The scheduler could not use the site", error)
            self.next_try = now + timedelta(minutes=max(1, timetable.retry_minutes))

    def _try(self, timetable: Timetable, now: datetime) -> None:
        with holding_lock(self.folder, "the scheduler"):
            try:
                night = owed_night(timetable, _ledger(self.folder), last_attempt(self.folder), now)
            except SiteError:
                # The night publishes the warehouse anew, or else says what is wrong.
                night = self.night
        if night is None:
            self.tries_left = 0
            return
        self.tries_left -= 1
        log.info("Night of %s started.", night)
        status = self.run_child(night, timetable.time_limit_minutes * 60)
        self.next_try = self.clock() + timedelta(minutes=timetable.retry_minutes)
        self.next_mail_try = self.clock() + BETWEEN_MAIL_TRIES
        if self.stopping.is_set():
            with locked(self.folder, "the scheduler"):
                log.info("Whatever the night of %s had not published is undone.", night)
            return
        if status == 0:
            self.tries_left = 0
            log.info("Night of %s done.", night)
            return
        ending = "ran out of time" if status is None else f"ended with status {status}"
        log.error("Night of %s %s. `riskward status` says more.", night, ending)
        if status is None or status < 0:
            # It could not speak for itself.
            error = TimeoutError() if status is None else ChildProcessError()
            with locked(self.folder, "the scheduler", wait=True):
                record_failure(self.folder, Attempt(night, now, True, "killed"), error)
            if not self.tries_left:
                report_failure(self.folder, night, error)

    def run_child(self, night: date, seconds: float) -> int | None:
        """Its exit status, or None if it was stopped. What it prints could quote a record."""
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


def _ledger(folder: SiteFolder) -> Ledger:
    with published.open_published(folder) as database:
        return published.ledger(database)
