"""Loads: a new file into the records, or all the stored files again under new settings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import duckdb

from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError, RefusedError, SettingsError
from riskward.warehouse.cleaning.context import Load, LoadContext
from riskward.warehouse.cleaning.long_format import widen
from riskward.warehouse.cleaning.rules import rules_digest
from riskward.warehouse.cleaning.stages import clean
from riskward.warehouse.columns.pairs import names_of_halves
from riskward.warehouse.db.file_names import FileNames
from riskward.warehouse.erasure.blanking import leave_out_forgotten
from riskward.warehouse.ingest.branches import check_conversions
from riskward.warehouse.ingest.new_columns import learn_new_columns
from riskward.warehouse.ingest.returned_worklists import CODE_HEADER, read_if_worklist
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import Source, land, naming
from riskward.warehouse.working import Warehouse

CLEANING_SETTINGS = ("records", "outcomes", "input", "columns", "worklist_columns")
# The name of a sheet may be a patient's, so any other is published only if the user gave it.
PLAIN_SHEET = re.compile(
    r"(sheet|data|table|records|tabelle|feuil|hoja|工作表"
    r"|january|february|march|july|september|october|november|december)?\W*\d{,4}",
    re.IGNORECASE,
)


def land_source(warehouse: Warehouse, source: Source, sheet: str | None = None) -> Landed:
    """Store a source's cells as text, without the rows of people who have been forgotten."""
    reading = warehouse.settings.input
    if sheet:
        reading = reading.model_copy(update={"sheet": sheet})
    known = {
        *warehouse.layout.by_name,
        CODE_HEADER,
        *(normalise_name(n) for n in (reading.test, reading.value) if n),
    }
    settings = warehouse.settings.model_copy(update={"input": reading})
    landed = land(source, warehouse.cells, settings, known)
    with naming(landed.file):
        landed = read_if_worklist(warehouse, landed)
    leave_out_forgotten(warehouse, landed.path, landed.headers)
    return landed


def load(
    warehouse: Warehouse,
    landed: Landed,
    today: date,
    erase_blanks: bool = False,
    usual: str = "store.versions",
) -> int:
    """Merge a landed file into the records, and return the load's id. Call it in a transaction."""
    sheet, given = landed.sheet or "", warehouse.settings.input.sheet or ""
    is_plain = PLAIN_SHEET.fullmatch(sheet) or normalise_name(sheet) == normalise_name(given)
    facts = vars(landed) | {
        "file": FileNames(warehouse.folder).label_of(landed.file),
        "sheet": landed.sheet if is_plain else None,
        "received_on": (received_on := max(today, date.today())),
    }
    [(load_id, status)] = warehouse.database.rows(
        "loads/add", **facts, loaded_on=today, erases_blanks=erase_blanks
    )
    if status == "loaded":
        with naming(landed.file):
            wide = widen(landed, warehouse.layout)
            must_start_over = learn_new_columns(warehouse, wide)
            _fit_storage(warehouse)
            if not must_start_over:
                new = Load(load_id, landed, today, received_on, erase_blanks)
                clean(LoadContext(warehouse.database, warehouse.layout, new, wide), usual)
        if must_start_over:
            _clean_again(warehouse)
    return int(load_id)


def load_first_files(warehouse: Warehouse, files: Sequence[Landed], today: date) -> None:
    """Load files into an empty warehouse, which has nothing to clean again."""
    warehouse.database.run("site/set", name="today", value=today)
    for landed in files:
        load(warehouse, landed, today)
    warehouse.database.run("site/set", name="cleaning_digest", value=_cleaning_digest(warehouse))


def follow_settings(warehouse: Warehouse) -> None:
    """Clean the stored text again if its settings or rules changed. Call it in a transaction."""
    digest = _cleaning_digest(warehouse)
    if digest == warehouse.database.state("cleaning_digest"):
        return
    warehouse.remember(warehouse.layout.found)
    in_files: set[str] = set()
    for each in standing_loads(warehouse):
        with naming(each.landed.file):
            learn_new_columns(warehouse, wide := widen(each.landed, warehouse.layout))
            in_files.update(
                normalise_name(name) for _, name in warehouse.layout.names_for(wide.headers)
            )
    _forget_columns_of_void_loads(warehouse, in_files)
    warehouse.layout.check_names(warehouse.database.column("models/imported_outcomes"))
    _fit_storage(warehouse)
    _check_expressions(warehouse)
    _clean_again(warehouse)
    check_conversions(warehouse)
    warehouse.database.run("site/set", name="cleaning_digest", value=digest)


def set_aside(warehouse: Warehouse, file: str, error: RefusedError, today: date) -> int:
    """Put a file that could not be loaded on record, without its name or any of its cells."""
    reason = error.reason if isinstance(error, InputError) else str(error).splitlines()[0]
    label = FileNames(warehouse.folder).label_of(file)
    facts = {"file": label, "reason": f"{label}: {reason}", "loaded_on": today}
    return int(warehouse.database.value("loads/add_set_aside", **facts))


def _cleaning_digest(warehouse: Warehouse) -> str:
    return f"{warehouse.settings.digest(*CLEANING_SETTINGS)} {rules_digest()}"


def _forget_columns_of_void_loads(warehouse: Warehouse, in_files: set[str]) -> None:
    """Keep only the columns that the settings name, or whose folded names are `in_files`."""
    layout = warehouse.layout
    halves = {normalise_name(half) for name in in_files for half in names_of_halves(name)}
    kept = in_files | halves | layout.settings.column_names
    warehouse.remember(
        [
            c
            for c in layout.found
            if kept & {normalise_name(c.name), normalise_name(c.age_from or c.name)}
        ]
    )


def _fit_storage(warehouse: Warehouse) -> None:
    """Give each published column its place, and take any other's away, history included."""
    layout, present = warehouse.layout, warehouse.stored_columns()
    private = {name for name, field in layout.by_name.items() if field.kind == "private"}
    dropped = [
        n
        for n in present
        if n.startswith("private:") or normalise_name(n.partition(":")[2]) in private
    ]
    stored = set(map(str.lower, present))
    added = [field for field in layout.stored if field.stored.lower() not in stored]
    if added or dropped:
        warehouse.database.run("site/alter_versions", added=added, dropped=dropped)


def _check_expressions(warehouse: Warehouse) -> None:
    layout = warehouse.layout
    derived = [field for field in layout.stored if field.rules.expression]
    for count, field in enumerate(derived, 1):
        try:
            warehouse.database.run(
                "loads/check_expressions", layout=layout, derived=derived[:count]
            )
        except duckdb.Error as error:
            raise SettingsError(
                f'riskward.toml: the expression of "{field.name}" is not valid SQL over the '
                f"published columns, results excepted.\n{str(error).splitlines()[0]}"
            ) from None


def _clean_again(warehouse: Warehouse) -> None:
    database, layout = warehouse.database, warehouse.layout
    categories = [field.name for field in layout.fields if field.kind == "category"]
    [(base, used)] = database.rows("loads/start_over", categories=categories)
    for each in standing_loads(warehouse):
        with naming(each.landed.file):
            again, table = replace(each, versions="rebuilt"), widen(each.landed, layout)
            clean(LoadContext(database, layout, again, table), "rebuilt")
    unused = [f for f in layout.stored if f.role != "feature" and f.name not in (used or ())]
    database.run("loads/adopt_rebuilt", fields=layout.stored, unused=unused, base=base)


def standing_loads(warehouse: Warehouse) -> Sequence[Load]:
    """Return the loads that the records are made of, oldest first."""
    loads, stored = [], warehouse.database.rows("loads/standing")
    for load_id, *facts, file, digest, headers, rows, mark in stored:
        path = warehouse.cells / f"{digest}.parquet"
        loads.append(Load(load_id, Landed(file, digest, path, headers, rows, None, mark), *facts))
    return loads
