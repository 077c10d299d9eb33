"""Loads: a new file into the records, or all the stored files again under new settings."""

from collections.abc import Sequence
from datetime import date

import duckdb

from riskward.config.vocabulary import fold
from riskward.errors import InputError, QueryError, SettingsError
from riskward.records.load import Trouble
from riskward.warehouse.blanking import leave_out_forgotten
from riskward.warehouse.cleaning import clean
from riskward.warehouse.cleaning.bench import Bench, Load
from riskward.warehouse.cleaning.long_format import Shaped, shape
from riskward.warehouse.landing import Landed, Source, land, naming
from riskward.warehouse.survey import survey
from riskward.warehouse.working import Warehouse

CLEANING_SETTINGS = ("records", "outcomes", "input", "columns", "worklist_columns")


def land_source(warehouse: Warehouse, source: Source, sheet: str | None = None) -> Landed:
    reading = warehouse.settings.input
    if sheet:
        reading = reading.model_copy(update={"sheet": sheet})
    known = {*warehouse.layout.by_name, *(fold(n) for n in (reading.test, reading.value) if n)}
    settings = warehouse.settings.model_copy(update={"input": reading})
    landed = land(source, warehouse.cells, settings, known)
    leave_out_forgotten(warehouse, landed.path, landed.headers)
    return landed


def load(
    warehouse: Warehouse,
    landed: Landed,
    today: date,
    erase_blanks: bool = False,
    usual: str = "store.versions",
) -> int:
    """Returns the load's id. Call it in a transaction."""
    [(load_id, status)] = warehouse.database.rows(
        "loads/add", **vars(landed), loaded_on=today, erases_blanks=erase_blanks
    )
    if status == "loaded":
        with naming(landed.file):
            shaped = shape(landed, warehouse.layout)
            must_start_over = _meet_columns(warehouse, shaped)
            _fit_storage(warehouse)
            if not must_start_over:
                new = Load(load_id, landed, today, erase_blanks)
                bench = Bench(warehouse.database, warehouse.layout, new, shaped, "store.versions")
                clean(bench, usual)
        if must_start_over:
            _clean_again(warehouse)
    return int(load_id)


def load_first_files(warehouse: Warehouse, files: Sequence[Landed], today: date) -> None:
    """Into an empty warehouse, which has nothing to clean again."""
    warehouse.database.run("site/set", name="today", value=today)
    for landed in files:
        load(warehouse, landed, today)
    digest = warehouse.settings.digest(*CLEANING_SETTINGS)
    warehouse.database.run("site/set", name="cleaning_digest", value=digest)


def follow_settings(warehouse: Warehouse) -> None:
    """Clean the stored text again if the settings for it changed. Call it in a transaction."""
    digest = warehouse.settings.digest(*CLEANING_SETTINGS)
    if digest == warehouse.database.value("site/state"):
        return
    for each in _standing_loads(warehouse):
        with naming(each.landed.file):
            _meet_columns(warehouse, shape(each.landed, warehouse.layout))
    warehouse.layout.check_names()
    warehouse.remember([])
    _fit_storage(warehouse)
    _check_expressions(warehouse)
    _clean_again(warehouse)
    warehouse.database.run("site/set", name="cleaning_digest", value=digest)


def set_aside(warehouse: Warehouse, file: str, reason: str, today: date) -> int:
    facts = {"file": file, "reason": reason, "loaded_on": today}
    return int(warehouse.database.value("loads/add_set_aside", **facts))


def overrule(warehouse: Warehouse, load_id: int, verdict: str, reason: str | None = None) -> None:
    """Mark a load `void`, or `accept` the records that it had held."""
    if not warehouse.database.rows(
        "loads/overrule", load_id=load_id, verdict=verdict, reason=reason
    ):
        raise QueryError(f"Load {load_id} is not a loaded file. See `riskward loads list`.")


def troubles(warehouse: Warehouse) -> list[Trouble]:
    return [Trouble(*row) for row in warehouse.database.rows("loads/troubles")]


def _meet_columns(warehouse: Warehouse, shaped: Shaped) -> bool:
    """Judge the columns that are new, or were empty. True if earlier cells were misread by that."""
    layout = warehouse.layout
    names = dict(layout.names_for(shaped.headers))
    fields = [layout.by_name[fold(name)] for name in names.values() if fold(name) in layout.by_name]
    if not fields:
        raise InputError(
            "none of its columns is one of this site's. Check that it has a header row, or list "
            "its headers as aliases in riskward.toml."
        )
    kinds = {fold(column.name): column.kind for column in layout.found}
    unknown = {position: name for position, name in names.items() if not kinds.get(fold(name))}
    if not unknown:
        return False
    found = list(survey(warehouse.database, shaped, unknown, is_watched=False))
    roles = {field.role for field in fields if fold(field.name) in kinds}
    if "outcome" in roles and "feature" not in roles:
        # Whatever comes with a result is not known when the risk is needed.
        found = [c._replace(left_out=c.left_out or "came with the results") for c in found]
    warehouse.remember(found)
    # A dash was missing while its column was empty. Among grades it is a negative.
    return any(column.kind == "grade" and fold(column.name) in kinds for column in found)


def _fit_storage(warehouse: Warehouse) -> None:
    """Give each published column its place, and take a private one's away, history included."""
    layout, present = warehouse.layout, warehouse.stored_columns()
    wanted = {field.stored.lower() for field in layout.stored}
    private = {name for name, field in layout.by_name.items() if field.kind == "private"}
    dropped = [
        name
        for name in present
        for kind, _, column in [name.partition(":")]
        if name.lower() not in wanted and (kind == "private" or fold(column) in private)
    ]
    added = [
        field for field in layout.stored if field.stored.lower() not in map(str.lower, present)
    ]
    if added or dropped:
        warehouse.database.run("site/alter_versions", added=added, dropped=dropped)


def _check_expressions(warehouse: Warehouse) -> None:
    fields = warehouse.layout.stored
    derived = [field for field in fields if field.rules.expression]
    for count, field in enumerate(derived, 1):
        try:
            warehouse.database.run(
                "cleaning/check_expressions",
                fields=fields,
                derived=derived[:count],
                date_column=warehouse.settings.records.date,
            )
        except duckdb.Error as error:
            raise SettingsError(
                f'riskward.toml: the expression of "{field.name}" is not valid SQL over the '
                f"published columns, results excepted.\n{str(error).splitlines()[0]}"
            ) from None


def _clean_again(warehouse: Warehouse) -> None:
    database, layout = warehouse.database, warehouse.layout
    categories = [field.name for field in layout.fields if field.kind == "category"]
    database.run("cleaning/start_over", categories=categories)
    for each in _standing_loads(warehouse):
        with naming(each.landed.file):
            clean(Bench(database, layout, each, shape(each.landed, layout), "rebuilt"), "rebuilt")
    base = database.value("cleaning/last_version", versions="store.versions")
    database.run("cleaning/adopt_rebuilt", fields=layout.stored, base=base)


def _standing_loads(warehouse: Warehouse) -> Sequence[Load]:
    return [
        Load(
            load_id,
            Landed(file, digest, warehouse.cells / f"{digest}.parquet", headers, rows, None, mark),
            *choices,
        )
        for load_id, *choices, file, digest, headers, rows, mark in warehouse.database.rows(
            "loads/standing"
        )
    ]
