"""Finding all that a site holds of some people, and taking it out of the database."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from riskward.warehouse.blanking import StoredText, own_records, people_in, read_placeholders
from riskward.warehouse.forgotten import Forgotten, People
from riskward.warehouse.working import Warehouse

TheirRows = dict[str, list[int]]
"""The rows of each stored file, under its digest."""


class Erased(NamedTuple):
    records: int
    loads: set[int]
    """Those whose files held any of their rows."""


def identify(warehouse: Warehouse, ids: Collection[str]) -> People:
    """An id is a person's if anybody has it. Else it may be a record's, and means its person."""
    asked = People(set(ids), set(ids))
    stored = warehouse.database.frame("forget/keys")
    seen = pl.concat(
        text.rows_of(asked).select("person", "record") for text, _ in _stored_texts(warehouse)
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


def find_all(warehouse: Warehouse, forgotten: Forgotten) -> tuple[People, TheirRows]:
    """Every id and row of anybody who is forgotten. Their other records join the list."""
    stored = warehouse.database.frame("forget/keys")
    people = forgotten.among(people_in(stored))
    theirs = stored.filter(
        pl.col("person").is_in(list(people.persons)) | pl.col("record").is_in(list(people.records))
    )
    rows = [theirs.select("person", "record")]
    for text, _ in _stored_texts(warehouse):
        people |= forgotten.among(people_in(text.keys))
        # Where a record's id is a hash, only its version says which row it came from.
        sources = theirs.filter(digest=text.path.stem)["file_row"].to_list()
        from_sources = text.keys.filter(pl.col("file_row").is_in(sources))
        rows += [each.select("person", "record") for each in (text.rows_of(people), from_sources)]
    people.records |= own_records(warehouse, pl.concat(rows), people)
    found = {
        text.path.stem: sorted({*text.rows_of(people)["file_row"], *_strays(text, people, is_void)})
        for text, is_void in _stored_texts(warehouse)
    }
    found = {digest: file_rows for digest, file_rows in found.items() if file_rows}
    # Without ids, records that are alike in every cell cannot be told apart.
    alike = stored.join(_as_frame(found), on=["digest", "file_row"])
    people.records |= own_records(warehouse, alike, people)
    return people, found


def erase(warehouse: Warehouse, people: People, rows: TheirRows, lost: Sequence[int]) -> Erased:
    """`lost` has the loads whose set-aside files were deleted. Call it in a transaction."""
    database = warehouse.database
    tables = {(schema, name): columns for schema, name, columns in database.rows("site/tables")}
    [(records, loads)] = database.rows(
        "forget/erase",
        tables=tables,
        categories=[name for name in warehouse.stored_columns() if name.startswith("category:")],
        persons=list(people.persons),
        records=list(people.records),
        blanked=_as_frame(rows),
        mention=mention_pattern(filter(is_distinctive, people.ids)),
        lost=list(lost),
    )
    return Erased(records, set(loads or ()))


def blank_rows(warehouse: Warehouse, rows: TheirRows) -> None:
    for text, _ in _stored_texts(warehouse):
        if text.path.stem in rows:
            text.blank(rows[text.path.stem])


def is_distinctive(id_: str) -> bool:
    """Whether it can be looked for in any text. 45 may as well be an age, and F a sex."""
    return len(id_) >= (6 if id_.isdigit() else 3)


def mention_pattern(ids: Iterator[str]) -> str:
    """Finds any of them as a whole word, in the dialect that Python, polars and DuckDB share."""
    escaped = (re.sub(r"([\\.^$|?*+()\[\]{}])", r"\\\1", each) for each in sorted(ids))
    return rf"(^|[^0-9A-Za-z])(?:{'|'.join(escaped) or 'x^'})($|[^0-9A-Za-z])"


def _strays(text: StoredText, people: People, is_void: bool) -> pl.Series:
    """Notes under a table, and rows of a void file, may have the id in any column."""
    pattern = mention_pattern(filter(is_distinctive, people.ids))
    rows = text.cells if is_void else text.cells.filter(flaw="note_row")
    mentions = pl.any_horizontal(pl.col(r"^c\d+$").str.contains(pattern))
    return rows.filter(mentions).select("file_row").collect().to_series()


def _stored_texts(warehouse: Warehouse) -> Iterator[tuple[StoredText, bool]]:
    """One at a time, with whether all its loads are void."""
    placeholders = read_placeholders(warehouse)
    for digest, headers, is_void in warehouse.database.rows("forget/files"):
        path = warehouse.cells / f"{digest}.parquet"
        yield StoredText(path, headers, warehouse.layout, placeholders), is_void


def _as_frame(rows: TheirRows) -> pl.DataFrame:
    pairs = [(digest, row) for digest, file_rows in rows.items() for row in file_rows]
    return pl.DataFrame(pairs, {"digest": pl.String, "file_row": pl.Int64}, orient="row")
