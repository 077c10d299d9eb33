"""Loads: a new file into the records, or all the stored files again under new settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import duckdb
import polars as pl

from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError, RefusedError, SettingsError
from riskward.warehouse.cleaning.context import Load, LoadContext, UnlikeError
from riskward.warehouse.cleaning.long_format import widen
from riskward.warehouse.cleaning.rules import rules_digest
from riskward.warehouse.cleaning.stages import clean
from riskward.warehouse.cleaning.together import MOST_FILES, clean_together, may_join, parted
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.pairs import names_of_halves
from riskward.warehouse.db.file_names import FileNames
from riskward.warehouse.erasure.blanking import StoredText, leave_out_forgotten, people_in
from riskward.warehouse.erasure.forgotten import Forgotten
from riskward.warehouse.ingest.branches import check_conversions
from riskward.warehouse.ingest.misnamed_people import refuse_misnamed_people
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
CELLS_KEPT = 10_000_000
"""So many cells of pivoted files stay in memory between a look at their columns and cleaning."""
FILE_FACTS: dict[str, Any] = {
    **dict.fromkeys(("file", "digest"), pl.String),
    "headers": pl.List(pl.String),
    "rows_in_file": pl.Int64,
    **dict.fromkeys(("encoding", "separator", "sheet"), pl.String),
}


def land_source(warehouse: Warehouse, source: Source, sheet: str | None = None) -> Landed:
    """Store a source's cells as text, without the rows of people who have been forgotten."""
    landed = _land(warehouse, source, sheet)
    leave_out_forgotten(warehouse, landed.path, landed.headers)
    return landed


def land_ahead(warehouse: Warehouse, source: Source) -> Landed | None:
    """Store a source's cells before its turn, unless it may name somebody who is forgotten.

    What must then be erased depends on the files before it.
    """
    landed = _land(warehouse, source, None)
    if forgotten := Forgotten(warehouse.folder):
        text = StoredText(landed.path, landed.headers, warehouse.layout, ())
        if forgotten.among(people_in(text.keys)).ids or list(text.rows(text.is_unkeyed)):
            return None
    return landed


def _land(warehouse: Warehouse, source: Source, sheet: str | None) -> Landed:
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
        return read_if_worklist(warehouse, landed)


def load(
    warehouse: Warehouse,
    landed: Landed,
    today: date,
    erase_blanks: bool = False,
    usual: str = "store.versions",
    wide: WideTable | None = None,
) -> int:
    """Merge a landed file into the records, and return the load's id. Call it in a transaction.

    `wide` is what `widen` makes of the file, if that is at hand.
    """
    [(new, is_duplicate)] = _add(warehouse, [landed], today, erase_blanks)
    if not is_duplicate:
        with naming(landed.file):
            wide = wide or widen(landed, warehouse.layout)
            refuse_misnamed_people(warehouse, wide)
            must_start_over = learn_new_columns(warehouse, wide)
            _fit_storage(warehouse)
            if not must_start_over:
                clean(LoadContext(warehouse.database, warehouse.layout, new, wide), usual)
        if must_start_over:
            _clean_again(warehouse, {})
    return new.load_id


def load_together(warehouse: Warehouse, files: Sequence[Landed], today: date) -> list[int]:
    """Load small files that are like the last load, and return their ids.

    Call it in a transaction, which an `UnlikeError` must undo.
    """
    added = _add(warehouse, files, today, erase_blanks=False)
    if twins := [part for part, (_, is_duplicate) in enumerate(added) if is_duplicate]:
        raise UnlikeError([*twins, *(part + 1 for part in twins)])
    clean_together(warehouse.database, warehouse.layout, [new for new, _ in added])
    return [new.load_id for new, _ in added]


def _add(
    warehouse: Warehouse, files: Sequence[Landed], today: date, erase_blanks: bool
) -> list[tuple[Load, bool]]:
    """Put files on record. Return each one's load, and whether its content is loaded already."""
    given = normalise_name(warehouse.settings.input.sheet or "")
    labels, rows = FileNames(warehouse.folder).labels_of([each.file for each in files]), []
    for label, landed in zip(labels, files, strict=True):
        sheet = landed.sheet or ""
        is_plain = PLAIN_SHEET.fullmatch(sheet) or normalise_name(sheet) == given
        how_read = (landed.encoding, landed.separator, landed.sheet if is_plain else None)
        rows.append((label, landed.digest, list(landed.headers), landed.rows, *how_read))
    added = warehouse.database.rows(
        "loads/add",
        files=pl.DataFrame(rows, schema=FILE_FACTS, orient="row").with_row_index("turn", 1),
        loaded_on=today,
        received_on=(received_on := max(today, date.today())),
        erases_blanks=erase_blanks,
    )
    return [
        (Load(load_id, landed, today, received_on, erase_blanks), status == "duplicate")
        for (load_id, status), landed in zip(sorted(added), files, strict=True)
    ]


def start_empty(warehouse: Warehouse, today: date) -> None:
    """Ready a new warehouse for its first files. It has nothing to clean again."""
    _fit_storage(warehouse)
    warehouse.database.run("site/set", name="today", value=today)
    warehouse.database.run("site/set", name="cleaning_digest", value=_cleaning_digest(warehouse))


def follow_settings(warehouse: Warehouse) -> None:
    """Clean the stored text again if its settings or rules changed. Call it in a transaction."""
    digest = _cleaning_digest(warehouse)
    if digest == warehouse.database.state("cleaning_digest"):
        return
    warehouse.remember(warehouse.layout.found)
    in_files: set[str] = set()
    first_layout, tables, cells = warehouse.layout, dict[int, WideTable](), 0
    for each in standing_loads(warehouse):
        with naming(each.landed.file):
            learn_new_columns(warehouse, wide := widen(each.landed, warehouse.layout))
            if wide.is_widened:
                cells += wide.cells.select(pl.len()).collect().item() * len(wide.headers)
                tables |= {each.load_id: wide} if cells <= CELLS_KEPT else {}
            in_files.update(
                normalise_name(name) for _, name in warehouse.layout.names_for(wide.headers)
            )
    _forget_columns_of_void_loads(warehouse, in_files)
    warehouse.layout.check_names(warehouse.database.column("models/imported_outcomes"))
    _fit_storage(warehouse)
    _check_expressions(warehouse)
    _clean_again(warehouse, tables if warehouse.layout == first_layout else {})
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


def _clean_again(warehouse: Warehouse, tables: Mapping[int, WideTable]) -> None:
    """Clean every load afresh. `tables` has, by id, those that are pivoted already."""
    database, layout = warehouse.database, warehouse.layout
    categories = [field.name for field in layout.fields if field.kind == "category"]
    [(base, used)] = database.rows("loads/start_over", categories=categories)
    for run in _runs([replace(each, versions="rebuilt") for each in standing_loads(warehouse)]):
        _clean_run(warehouse, run, tables)
    unused = [f for f in layout.stored if f.role != "feature" and f.name not in (used or ())]
    database.run("loads/adopt_rebuilt", fields=layout.stored, unused=unused, base=base)


def _runs(loads: Sequence[Load]) -> list[list[Load]]:
    """Group the loads that follow one another, and may be cleaned as one."""
    runs: list[list[Load]] = []
    for each in loads:
        if runs and len(runs[-1]) < MOST_FILES and may_join(runs[-1][0].landed, each.landed):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _clean_run(
    warehouse: Warehouse, loads: Sequence[Load], tables: Mapping[int, WideTable]
) -> None:
    database, layout, first = warehouse.database, warehouse.layout, loads[0]
    if len(loads) == 1:
        with naming(first.landed.file):
            table = tables.get(first.load_id) or widen(first.landed, layout)
            clean(LoadContext(database, layout, first, table), "rebuilt")
        return
    try:
        clean_together(database, layout, loads)
    except UnlikeError as unlike:
        for shorter in parted(loads, unlike.cuts):
            _clean_run(warehouse, shorter, tables)


def standing_loads(warehouse: Warehouse) -> Sequence[Load]:
    """Return the loads that the records are made of, oldest first."""
    loads, stored = [], warehouse.database.rows("loads/standing")
    for load_id, *facts, file, digest, headers, rows, mark in stored:
        path = warehouse.cells / f"{digest}.parquet"
        loads.append(Load(load_id, Landed(file, digest, path, headers, rows, None, mark), *facts))
    return loads
