"""Whether the site is well. Monitoring systems ask often, so this loads no heavy library."""

import os
from collections.abc import Sequence
from datetime import datetime

from riskward.config.schedule import ScheduleSettings, read_schedule
from riskward.errors import SettingsError
from riskward.jobs.runtime.attempts import last_attempt
from riskward.jobs.schedule.due import future_night, next_night, overdue_night
from riskward.paths import SiteFolder
from riskward.reports.mail.outbox import Outbox
from riskward.types.run import Attempt, Night, OpenAlert, RunHistory, Status
from riskward.warehouse.erasure.forgotten import UNFINISHED
from riskward.warehouse.queries import published


def read_status(folder: SiteFolder, now: datetime) -> Status:
    """Return the last night, the next, and whatever is wrong."""
    schedule, attempt = read_schedule(folder.settings), last_attempt(folder)
    alerts: Sequence[OpenAlert] = []
    failing: Sequence[tuple[str, ...]] = []
    overrides: Sequence[tuple[str, ...]] = []
    try:
        with published.reading(folder) as database:
            night, history = published.last_night(database, folder), published.run_history(database)
            alerts = night.alerts if night else published.open_alerts(database)
            failing = database.rows("databases/failing")
            overrides = database.rows("runs/overrides_since")
        unreadable = None
    except published.UnreadableWarehouseError as error:
        night, history, unreadable = None, RunHistory.empty(), " ".join(str(error).splitlines())
    problems = {
        "failed": _failure(night, attempt),
        "warehouse": unreadable,
        "settings": _mistake(folder, attempt, now),
        "overdue": _lateness(schedule, history, attempt, now),
        "database": " ".join(
            f'The {role} "{name}" failed. See its alert.' for role, name in failing
        ),
    }
    if future := future_night(schedule, history, now):
        problems["clock"] = (
            f"The night of {future} lies in the future. Check the clock, then start "
            "`riskward run`, which corrects the dates."
        )
    if os.access(folder.private / UNFINISHED, os.F_OK):
        problems["erasure"] = "`riskward forget` has not finished. The next run finishes it."
    outbox = Outbox(folder.outbox)
    return Status(
        {name: problem for name, problem in problems.items() if problem},
        night,
        attempt.night if attempt and attempt.state == "running" else None,
        next_night(schedule, history, now),
        alerts,
        len(outbox.waiting()),
        outbox.trouble(),
        [f"{action} {load}" for action, load in overrides],
    )


def _lateness(
    schedule: ScheduleSettings, history: RunHistory, attempt: Attempt | None, now: datetime
) -> str | None:
    if attempt and attempt.state == "running" and now - attempt.started_at > schedule.time_limit:
        return (
            f"The night of {attempt.night} is still running after its time limit. "
            "`riskward run` names its process: end that, then run again."
        )
    if overdue := overdue_night(schedule, history, now):
        return f"The night of {overdue} has not run. Start `riskward schedule`, or `riskward run`."
    return None


def _failure(night: Night | None, attempt: Attempt | None) -> str | None:
    if attempt and attempt.state == "interrupted":
        return f"The night of {attempt.night} was interrupted. The next run does its work."
    if attempt and attempt.state in ("failed", "killed"):
        return f"The night of {attempt.night} failed. {attempt.error}"
    if night and night.status != "done":
        extent = " in part" if night.status == "partial" else ""
        return f"The night of {night.night} failed{extent}. {night.error}"
    return None


def _mistake(folder: SiteFolder, attempt: Attempt | None, now: datetime) -> str | None:
    """Check the settings, if they were changed since a night last read them. Checking is slow."""
    if not os.access(folder.settings, os.R_OK):
        return f"{folder.settings.name} is missing or may not be read. Put it back as it was."
    changed = folder.settings.stat().st_mtime
    if attempt and changed < attempt.started_at.timestamp() <= now.timestamp():
        return None
    from riskward.config.settings import read_settings

    try:
        read_settings(folder.settings)
    except SettingsError as error:
        return str(error)
    return None
