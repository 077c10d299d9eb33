"""Is the site well? Asked often, so it reads little and imports less."""

import os
from datetime import datetime

from riskward.config.folder import SiteFolder
from riskward.config.timetable import read_timetable
from riskward.errors import SettingsError
from riskward.jobs.attempts import last_attempt
from riskward.jobs.due import next_night, overdue_night
from riskward.records.run import Attempt, Night, Status
from riskward.reports.due_mail import trouble_in, waiting_in
from riskward.warehouse import published
from riskward.warehouse.forgotten import UNFINISHED


def read_status(folder: SiteFolder, now: datetime) -> Status:
    with published.open_published(folder) as database:
        night, ledger = published.last_night(database, folder), published.ledger(database)
        alerts = night.alerts if night else published.open_alerts(database)
    timetable, attempt = read_timetable(folder.settings), last_attempt(folder)
    problems = {"failed": _failure(night, attempt), "settings": _mistake(folder, attempt)}
    if overdue := overdue_night(timetable, ledger, now):
        problems["overdue"] = (
            f"The night of {overdue} has not run. Start `riskward schedule`, or `riskward run`."
        )
    if os.access(folder.private / UNFINISHED, os.F_OK):
        problems["erasure"] = "`riskward forget` has not finished. The next run finishes it."
    return Status(
        {name: problem for name, problem in problems.items() if problem},
        night,
        attempt.night if attempt and attempt.state == "running" else None,
        next_night(timetable, ledger, now),
        alerts,
        len(waiting_in(folder.outbox)),
        trouble_in(folder.outbox),
    )


def _failure(night: Night | None, attempt: Attempt | None) -> str | None:
    if attempt and attempt.state == "interrupted":
        return f"The night of {attempt.night} was interrupted. The next run does its work."
    if attempt and attempt.state in ("failed", "killed"):
        return f"The night of {attempt.night} failed. {attempt.error}"
    if night and night.status != "done":
        extent = " in part" if night.status == "partial" else ""
        return f"The night of {night.night} failed{extent}. {night.error}"
    return None


def _mistake(folder: SiteFolder, attempt: Attempt | None) -> str | None:
    """In settings that were edited since a night last read them. Checking is slow."""
    folder.require(folder.settings)
    is_read = attempt is None or folder.settings.stat().st_mtime < attempt.started_at.timestamp()
    if is_read:
        return None
    from riskward.config.settings import read_settings

    try:
        read_settings(folder.settings)
    except SettingsError as error:
        return str(error)
    return None
