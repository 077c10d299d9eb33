"""The history of a site's runs."""

from typing import Any

from riskward.types.run import Attempt, Run
from riskward.version import __version__
from riskward.warehouse.working import Warehouse

UNPUBLISHED: dict[str, Any] = {
    **dict.fromkeys(("email", "sources", "targets", "change_reason"), True),
    "columns": {"__all__": {"levels", "spellings"}},
}
"""Analysts can read a night's settings, except the servers and the words that quote cells."""


def start_run(warehouse: Warehouse, attempt: Attempt) -> Run:
    """Add a row to `runs`, and make its night the site's today."""
    warehouse.database.run("site/set", name="today", value=attempt.night)
    return _add(warehouse, attempt)


def finish_run(warehouse: Warehouse, run: Run) -> None:
    """Record a run as done, or as partial if one of its steps failed."""
    error = " ".join(f"{failure.title}. {failure.description}" for failure in run.failures)
    _finish(warehouse, run, "partial" if error else "done", error or None)


def add_failed_run(warehouse: Warehouse, attempt: Attempt) -> None:
    """Record a night that was undone."""
    _finish(warehouse, _add(warehouse, attempt), "failed", attempt.error)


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
