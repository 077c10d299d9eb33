"""A person's word on a load: that it is void, or that a guard was wrong to stop it."""

from shlex import quote

from riskward.config.vocabulary import normalise_name
from riskward.errors import QueryError
from riskward.warehouse.ingest.loading import follow_settings, standing_loads
from riskward.warehouse.models.earlier import erasing_from_histories
from riskward.warehouse.working import Warehouse

ROW_GUARDS = [
    "other_date",
    "other_person",
    "other_branch",
    "other_values",
    "old_value",
    "rewritten",
]
"""Those that stop rows or cells. Every other guard is named by the column that it watches."""


def void_load(warehouse: Warehouse, load_id: int, reason: str | None) -> None:
    """Undo a load, and take all that it brought out of the history. Call it in a transaction."""
    database = warehouse.database
    _require_loaded(warehouse, load_id)
    with erasing_from_histories(warehouse, load_id):
        database.run("loads/overrule", load_id=load_id, guards=None, reason=reason)
        database.run("people/note_void", load_id=load_id)
        follow_settings(warehouse)
    stored = warehouse.stored_columns()
    database.run(
        "loads/erase_void",
        load_id=load_id,
        stored=stored,
        categories=[name for name in stored if name.startswith("category:")],
        tables=warehouse.tables(),
    )


def accept_load(warehouse: Warehouse, load_id: int, guard: str | None) -> str:
    """Lift one guard for one load, and return its name. It may be left out if only one stands."""
    _require_loaded(warehouse, load_id)
    standing = dict(warehouse.database.rows("loads/guards", load_id=load_id, row_guards=ROW_GUARDS))
    if not standing:
        raise QueryError(f"No guard stands against load {load_id}, so there is nothing to accept.")
    chosen = [
        name
        for name, partner in standing.items()
        if guard is None
        or normalise_name(guard) in (normalise_name(name), normalise_name(partner or name))
    ]
    if len(chosen) != 1:
        commands = [f"riskward loads accept {load_id} --guard {quote(name)}" for name in standing]
        raise QueryError(
            "\n  ".join(["Say which guard to lift. Each lifts only itself:", *commands])
        )
    [name] = chosen
    columns = filter(None, (name, standing[name]))
    lifted = [name] if name in ROW_GUARDS else [f"column:{column}" for column in columns]
    warehouse.database.run("loads/overrule", load_id=load_id, guards=lifted)
    return str(name)


def _require_loaded(warehouse: Warehouse, load_id: int) -> None:
    if all(load.load_id != load_id for load in standing_loads(warehouse)):
        raise QueryError(f"Load {load_id} is not a loaded file. See `riskward loads list`.")
