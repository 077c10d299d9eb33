"""Changing which model is in service, and which update waits for a person."""

from collections.abc import Sequence
from typing import NamedTuple

from riskward.warehouse.models.store import ServingModel, read_model
from riskward.warehouse.working import Warehouse


class WaitingUpdate(NamedTuple):
    """An update that was too large to go into service by itself."""

    model_id: int
    is_correction: bool


def put_in_service(
    warehouse: Warehouse, model_id: int, *, held: bool = False, replaced: int | None = None
) -> None:
    """Make this its outcome's model. `replaced` is the one before, if the night decided alone."""
    warehouse.database.run("models/put_in_service", model_id=model_id, held=held, replaced=replaced)


def withdraw(warehouse: Warehouse, outcomes: Sequence[str]) -> None:
    """Take the model out of service and its scores with it, so that the next rescores everyone."""
    warehouse.database.run("models/withdraw", outcomes=list(outcomes))


def retire_former_outcomes(warehouse: Warehouse) -> list[str]:
    """Withdraw the models of the outcomes that have left the settings, and return those."""
    if former := warehouse.database.column("models/drop_outcomes", kept=warehouse.outcomes):
        withdraw(warehouse, former)
    return former


def undo_misdated(warehouse: Warehouse, serving: ServingModel) -> ServingModel:
    """Go back to the model that served before the clock was wrong, and return it.

    If none can, the misdated one is returned, which counts as void.
    """
    model: ServingModel | None = serving
    while model and model.is_misdated and model.replaced:
        model = read_model(warehouse.database, warehouse.layout, model.replaced)
    if model is None or model.is_misdated:
        return serving
    warehouse.database.run("models/discard_misdated", outcome=model.outcome)
    put_in_service(warehouse, model.model_id, replaced=model.replaced)
    return model


def read_waiting(warehouse: Warehouse, outcome: str) -> WaitingUpdate | None:
    """Return the update that the last check keeps waiting, if there is one."""
    rows = warehouse.database.rows("models/waiting", outcome=outcome)
    return WaitingUpdate(*rows[0]) if rows else None
