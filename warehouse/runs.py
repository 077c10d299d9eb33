"""The ledger of nights."""

from datetime import date

from riskward.records.run import Run
from riskward.version import __version__
from riskward.warehouse.working import Warehouse


def start_run(warehouse: Warehouse, night: date) -> Run:
    with warehouse.transaction():
        run_id = warehouse.database.value(
            "runs/start",
            night=night,
            code_version=__version__,
            settings_id=warehouse.settings.digest(),
            # The analysts can read this, and need not know the mail server.
            settings=warehouse.settings.model_dump_json(exclude={"email"}),
        )
    return Run(run_id, night)


def claim_loads(warehouse: Warehouse, run: Run) -> None:
    """Whatever was loaded since the last night arrived, for scoring and monitoring, tonight."""
    warehouse.database.run("runs/claim_loads", run_id=run.run_id)


def finish_run(warehouse: Warehouse, run: Run, error: str | None = None) -> None:
    steps, seconds = list(run.seconds), list(run.seconds.values())
    warehouse.database.run(
        "runs/finish", run_id=run.run_id, error=error, steps=steps, seconds=seconds
    )
