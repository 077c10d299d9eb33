"""The history of a site's runs."""

from datetime import date
from typing import Any

from riskward.types.run import Attempt, Run
from riskward.version import __version__
from riskward.warehouse.working import Warehouse

UNPUBLISHED: dict[str, Any] = {"email": True, "columns": {"__all__": {"levels", "spellings"}}}
"""Analysts can read a night's settings, except the mail server and the words that quote cells."""


def start_run(warehouse: Warehouse, attempt: Attempt) -> Run:
    """Add a row to `runs`, and make its night the site's today."""
    warehouse.database.run("site/set", name="today", value=attempt.night)
    return _add(warehouse, attempt)


def claim_loads(warehouse: Warehouse, run: Run) -> None:
    """Count whatever was loaded since the last night as having arrived tonight."""
    warehouse.database.run("runs/claim_loads", run_id=run.run_id)


def finish_run(warehouse: Warehouse, run: Run) -> None:
    """Record a run as done, or as partial if one of its steps failed."""
    error = " ".join(f"{failure.title}. {failure.description}" for failure in run.failures)
    _finish(warehouse, run, "partial" if error else "done", error or None)


def add_failed_run(warehouse: Warehouse, attempt: Attempt) -> None:
    """Record a night that was undone."""
    _finish(warehouse, _add(warehouse, attempt), "failed", attempt.error)


def latest_night(warehouse: Warehouse) -> date:
    """Return the day that the warehouse takes for today."""
    night: date = warehouse.database.state("today")
    return night


def first_day(warehouse: Warehouse) -> date:
    """Return the day on which the site was made."""
    day: date = warehouse.database.value("runs/first_day")
    return day


def active_days(warehouse: Warehouse, today: date) -> list[date]:
    """Return the dates of the site's nights and of its loads, in order."""
    return [day for (day,) in warehouse.database.rows("runs/active_days", today=today)]


def clock_days(warehouse: Warehouse) -> list[date]:
    """Return the dates that the clock showed when the site was made, and at each run."""
    return [day for (day,) in warehouse.database.rows("runs/clock_days")]


def loads_older_than(warehouse: Warehouse, days: int, today: date) -> set[int]:
    """Return the ids of the loads that came more than so many days before today."""
    rows = warehouse.database.rows("runs/old_loads", days=days, today=today)
    return {load_id for (load_id,) in rows}


def redate(warehouse: Warehouse, attempt: Attempt, today: date) -> None:
    """Give this night's date to the runs, loads, scores, models and alerts dated after today."""
    with warehouse.transaction():
        warehouse.database.run("runs/redate", **attempt._asdict(), today=today)


def note_waiting_files(warehouse: Warehouse, inodes: list[int], night: date) -> set[int]:
    """Note the files left in the inbox tonight, and return those that an earlier night left too."""
    rows = warehouse.database.rows("runs/waiting_files", inodes=inodes, night=night)
    return {inode for (inode,) in rows}


def _add(warehouse: Warehouse, attempt: Attempt) -> Run:
    run_id = warehouse.database.value(
        "runs/start",
        **attempt._asdict(),
        code_version=__version__,
        settings_id=warehouse.settings.digest(),
        settings=warehouse.settings.model_dump_json(exclude=UNPUBLISHED),
    )
    return Run(run_id, attempt.night)


def _finish(warehouse: Warehouse, run: Run, status: str, error: str | None) -> None:
    times = {"steps": list(run.seconds), "seconds": list(run.seconds.values())}
    warehouse.database.run("runs/finish", run_id=run.run_id, status=status, error=error, **times)
