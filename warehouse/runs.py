"""The ledger of nights."""

from riskward.records.run import Attempt, Run
from riskward.version import __version__
from riskward.warehouse.working import Warehouse


def start_run(warehouse: Warehouse, attempt: Attempt) -> Run:
    warehouse.database.run("site/set", name="today", value=attempt.night)
    return _add(warehouse, attempt)


def claim_loads(warehouse: Warehouse, run: Run) -> None:
    """Whatever was loaded since the last night arrived, for scoring and monitoring, tonight."""
    warehouse.database.run("runs/claim_loads", run_id=run.run_id)


def finish_run(warehouse: Warehouse, run: Run) -> None:
    error = " ".join(f"{failure.title}. {failure.description}" for failure in run.failures)
    _finish(warehouse, run, "partial" if error else "done", error or None)


def add_failed_run(warehouse: Warehouse, attempt: Attempt) -> None:
    """All that stays of a night that was undone."""
    _finish(warehouse, _add(warehouse, attempt), "failed", attempt.error)


def _add(warehouse: Warehouse, attempt: Attempt) -> Run:
    run_id = warehouse.database.value(
        "runs/start",
        **attempt._asdict(),
        code_version=__version__,
        settings_id=warehouse.settings.digest(),
        # The analysts can read this, and need not know the mail server.
        settings=warehouse.settings.model_dump_json(exclude={"email"}),
    )
    return Run(run_id, attempt.night)


def _finish(warehouse: Warehouse, run: Run, status: str, error: str | None) -> None:
    times = {"steps": list(run.seconds), "seconds": list(run.seconds.values())}
    warehouse.database.run("runs/finish", run_id=run.run_id, status=status, error=error, **times)
