"""Finding all that a site holds of some people, and taking it out of the database."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from riskward.types.alert_kinds import KINDS
from riskward.warehouse.erasure.blanking import (
    StoredText,
    own_records,
    people_in,
    read_placeholders,
)
from riskward.warehouse.erasure.forgotten import Forgotten, People, as_key
from riskward.warehouse.erasure.redaction import visit_rows
from riskward.warehouse.erasure.traces import (
    NOT_A_LETTER_OR_DIGIT,
    Row,
    Traces,
    compact,
    is_distinctive,
    mention_pattern,
    shape,
)
from riskward.warehouse.working import Warehouse

TheirRows = dict[str, list[int]]
"""The rows of each stored file, under its digest."""


class InferredColumn(NamedTuple):
    """Says how some people are recognised, and which stored rows are theirs."""

    traces: Traces
    rows: TheirRows
    doubtful: TheirRows
    """The broken or void rows that may be theirs as well as somebody else's."""


class Erased(NamedTuple):
    """Says what was taken out of the database."""

    records: int
    loads: set[int]
    """Those whose files held any of their rows."""


def identify(warehouse: Warehouse, ids: Collection[str]) -> People:
    """Return whom the ids mean. One that no person has may be a record's, and means its person."""
    asked = People(set(ids), set(ids))
    stored = warehouse.database.frame("forget/keys")
    seen = pl.concat(
        text.rows_of(asked).select("person", "record") for text in stored_texts(warehouse)
    )
    people = Forgotten(warehouse.folder).among(asked)
    people.persons |= {*stored["person"], *seen["person"]} & asked.persons
    people.records -= people.persons
    for each in asked.records - people.persons:
        # The warehouse knows best whose record it is. Else the newest row that has it does.
        rows = pl.concat([seen, stored.select("person", "record")]).filter(record=each)
        if len(rows):
            people |= People(set(rows["person"].drop_nulls().tail(1)), {each})
    if not warehouse.layout.with_role("person"):
        # The id column may yet turn out to number people.
        people.persons |= people.records
    return people


def find_all(warehouse: Warehouse, forgotten: Forgotten, files: Sequence[Path]) -> InferredColumn:
    """Find the ids, details and stored rows of anybody who is forgotten.

    `files` are those that were set aside, which may give further ids and details.
    """
    stored = warehouse.database.frame("forget/keys")
    people = forgotten.being_erased() or People()
    people |= _ids_in_columns(warehouse, forgotten, stored)

    def learn(row: Row) -> None:
        # After a restore only their hashes are known.
        words = set(filter(is_distinctive, map(as_key, row.cells)))
        known = forgotten.among(
            People({*words, row.key("person") or ""}, {*words, row.key("id") or ""})
        )
        people.persons |= known.persons
        people.records |= known.records
        if {row.key("person")} & people.persons or {row.key("id")} & people.records:
            people.details |= set(row.private)

    for text in stored_texts(warehouse):
        is_theirs = pl.col("file_row").is_in(text.rows_of(people)["file_row"].to_list())
        for row in text.rows(is_theirs | text.is_loose):
            learn(row)
        for row in text.rows(is_theirs & ~text.is_loose):
            people.details |= set(row.private)
    for path in files:
        visit_rows(path, warehouse.layout, learn)

    traces = traces_of(warehouse, people)
    rows: TheirRows = {}
    doubtful: TheirRows = {}
    for text in stored_texts(warehouse):
        theirs = set(text.rows_of(people)["file_row"])
        for row in text.rows(text.is_loose):
            if theirs.issuperset(row.lines[:1]) or (is_theirs_too := traces.owns(row)):
                theirs.update(row.lines)
            elif is_theirs_too is None:
                doubtful.setdefault(text.path.stem, []).extend(row.lines)
        if theirs:
            rows[text.path.stem] = sorted(theirs)
    # Without ids, records that are alike in every cell cannot be told apart.
    alike = stored.join(_as_frame(rows), on=["digest", "file_row"])
    people.records |= own_records(warehouse, alike, people)
    return InferredColumn(traces_of(warehouse, people, traces.shared), rows, doubtful)


def traces_of(
    warehouse: Warehouse, people: People, shared: Collection[str] | None = None
) -> Traces:
    """Return how to recognise them, given what the site knows of everybody else."""
    has_persons = bool(warehouse.layout.with_role("person"))
    shapes = [each for (each,) in warehouse.database.rows("forget/shapes", persons=has_persons)]
    shapes += map(shape, people.persons)
    return Traces(
        people,
        _shared_details(warehouse, people) if shared is None else shared,
        {each for each in shapes if is_distinctive(each) and "9" in each},
    )


def erase(warehouse: Warehouse, found: InferredColumn, lost: Sequence[int]) -> Erased:
    """Take them out of the database. Call it in a transaction.

    `lost` has the loads whose set-aside files held nobody else, and are deleted.
    """
    database, traces = warehouse.database, found.traces
    tables = {(schema, name): columns for schema, name, columns in database.rows("site/tables")}
    [(records, loads)] = database.rows(
        "forget/erase",
        tables=tables,
        categories=[name for name in warehouse.stored_columns() if name.startswith("category:")],
        persons=list(traces.people.persons),
        records=list(traces.people.records),
        blanked=_as_frame(found.rows),
        mention="(?i)" + mention_pattern(traces.distinctive_ids | traces.own_details),
        sheets=[
            sheet
            for sheet, digest in database.rows("forget/sheets")
            if traces.are_named_by(sheet, holds_them=digest in found.rows)
        ],
        lost=list(lost),
        alert_kinds=[name for name, kind in KINDS.items() if kind.quotes_files],
    )
    return Erased(records, set(loads or ()))


def blank_rows(warehouse: Warehouse, rows: TheirRows) -> None:
    """Blank these rows in the stored cells."""
    for text in stored_texts(warehouse):
        if text.path.stem in rows:
            text.blank(rows[text.path.stem])


def stored_texts(warehouse: Warehouse) -> Iterator[StoredText]:
    """Yield the cells of each loaded file, one at a time."""
    placeholders = read_placeholders(warehouse)
    for digest, headers, is_void, unplaced in warehouse.database.rows("forget/files"):
        path = warehouse.cells / f"{digest}.parquet"
        yield StoredText(path, headers, warehouse.layout, placeholders, is_void, unplaced or ())


def _ids_in_columns(warehouse: Warehouse, forgotten: Forgotten, stored: pl.DataFrame) -> People:
    """Find the forgotten among the keys, and add their other records."""
    people = forgotten.among(people_in(stored))
    theirs = stored.filter(
        pl.col("person").is_in(list(people.persons)) | pl.col("record").is_in(list(people.records))
    )
    rows = [theirs.select("person", "record")]
    for text in stored_texts(warehouse):
        people |= forgotten.among(people_in(text.keys))
        # Where a record's id is a hash, only its version says which row it came from.
        sources = theirs.filter(digest=text.path.stem)["file_row"].to_list()
        from_sources = text.keys.filter(pl.col("file_row").is_in(sources))
        rows += [each.select("person", "record") for each in (text.rows_of(people), from_sources)]
    people.records |= own_records(warehouse, pl.concat(rows), people)
    return people


def _shared_details(warehouse: Warehouse, people: People) -> set[str]:
    """Find those of their details that are also in a whole row of somebody else's."""
    details, shared = list(map(compact, people.details)), set()
    cells = pl.col(r"^c\d+$").str.normalize("NFKC").str.to_lowercase()
    cells = cells.str.replace_all(NOT_A_LETTER_OR_DIGIT, "")
    for text in stored_texts(warehouse) if details else ():
        is_theirs = pl.col("file_row").is_in(text.rows_of(people)["file_row"].to_list())
        others = text.cells.filter(~is_theirs & ~text.is_loose).select(cells)
        for row in others.filter(pl.any_horizontal(pl.all().is_in(details))).collect().iter_rows():
            shared.update(set(row).intersection(details))
    return shared


def _as_frame(rows: TheirRows) -> pl.DataFrame:
    pairs = [(digest, row) for digest, file_rows in rows.items() for row in file_rows]
    return pl.DataFrame(pairs, {"digest": pl.String, "file_row": pl.Int64}, orient="row")
