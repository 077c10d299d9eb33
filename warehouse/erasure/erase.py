"""Finding all that a site holds of some people, and taking it out of the database."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from riskward.types.alert_kinds import KINDS
from riskward.warehouse.erasure.blanking import StoredText, has_id_of, people_in, records_of
from riskward.warehouse.erasure.forgotten import Forgotten, People
from riskward.warehouse.erasure.matching import (
    NOT_A_LETTER_OR_DIGIT,
    RECORD_KEY,
    Matcher,
    RawRow,
    compact,
    is_distinctive,
    mention_pattern,
    normalise_id,
    shape,
)
from riskward.warehouse.erasure.redaction import readable_rows
from riskward.warehouse.erasure.stored_files import stored_files
from riskward.warehouse.working import Warehouse

RowsByFile = dict[str, list[int]]
"""The rows of each stored file, under its digest."""


class Matches(NamedTuple):
    """How some people are recognised, and which stored rows are theirs."""

    matcher: Matcher
    rows: RowsByFile
    doubtful: RowsByFile
    """The broken or void rows that may be theirs as well as somebody else's."""


def identify(warehouse: Warehouse, ids: Collection[str]) -> People:
    """Return whom the ids mean. One that no person has may be a record's, and means its person."""
    asked = People(set(ids), set(ids))
    stored = warehouse.database.frame("forget/keys", ids=list(ids))
    seen = pl.concat(text.rows_of(asked) for text in stored_texts(warehouse))
    people = Forgotten(warehouse.folder).among(asked)
    people.persons |= {*stored["person"], *seen["person"]} & asked.persons
    people.records -= people.persons
    for each in asked.records - people.persons:
        # The warehouse knows best whose record it is. Else the newest row that has it does.
        rows = pl.concat([seen, stored], how="diagonal_relaxed").filter(record=each)
        if len(rows):
            people |= People(set(rows["person"].drop_nulls().tail(1)), {each})
    if not warehouse.layout.with_role("person"):
        # The id column may yet turn out to number people.
        people.persons |= people.records
    return people


def find_all(
    warehouse: Warehouse, forgotten: Forgotten, files: Sequence[Path], *, may_be_back: bool
) -> Matches:
    """Find the ids, details and stored rows of anybody who is forgotten.

    `files` are those that were set aside, which may give further ids and details. `may_be_back`
    says that people who were erased earlier may have records again, as after a restore.
    """
    stored, texts = warehouse.database.frame("forget/keys"), list(stored_texts(warehouse))
    people = forgotten.being_erased() or People()
    # Hashing every id takes a second for each million.
    may_be_listed = pl.lit(True) if may_be_back else has_id_of(people)
    keys = [each.filter(may_be_listed) for each in (stored, *(text.keys for text in texts))]
    listed = forgotten.among(people_in(pl.concat(keys, how="diagonal_relaxed")))
    people |= _with_their_records(warehouse, listed, stored, texts)
    for text in texts:
        is_theirs = text.is_row_of(people)
        _learn(people, forgotten, text.rows(is_theirs | text.is_unkeyed))
        for row in text.rows(is_theirs & ~text.is_unkeyed):
            people.details |= set(row.private)
    for path in files:
        _learn(people, forgotten, readable_rows(path, warehouse.layout))
    # In a returned worklist their ids may be mangled, but not their check codes.
    ids = {"records": list(people.records), "outcomes": warehouse.outcomes}
    people.details |= {key for key, *_ in warehouse.database.rows("worklist/keys", **ids)}

    found = Matches(matcher_for(warehouse, people), {}, {})
    for text in texts:
        theirs = set(text.rows_of(people)["file_row"])
        for row in text.rows(text.is_unkeyed):
            if row.lines[0] in theirs or (is_match := found.matcher.matches_row(row)):
                theirs.update(row.lines)
            elif is_match is None:
                found.doubtful.setdefault(text.path.stem, []).extend(row.lines)
        if theirs:
            found.rows[text.path.stem] = sorted(theirs)
    # Without ids, records that are alike in every cell cannot be told apart.
    alike = stored.join(_as_frame(found.rows), on=["digest", "file_row"])
    people.records |= records_of(warehouse, alike, people)
    # A new matcher, since the first has cached the ids from before.
    return found._replace(matcher=replace(found.matcher))


def matcher_for(warehouse: Warehouse, people: People) -> Matcher:
    """Return how to recognise them, given what the site knows of everybody else."""
    has_persons = bool(warehouse.layout.with_role("person"))
    shapes = warehouse.database.column("forget/shapes", persons=has_persons)
    shapes += map(shape, people.persons)
    numbered = {each for each in shapes if is_distinctive(each) and "9" in each}
    return Matcher(people, _shared_details(warehouse, people), numbered)


def erase(warehouse: Warehouse, found: Matches, lost: Sequence[int]) -> tuple[int, set[int]]:
    """Take them out of the database, and return how many records went, and from which loads.

    Call it in a transaction. `lost` has the loads whose set-aside files held nobody else.
    """
    database, matcher = warehouse.database, found.matcher
    [(records, loads)] = database.rows(
        "forget/erase",
        tables=warehouse.tables(),
        categories=[name for name in warehouse.stored_columns() if name.startswith("category:")],
        persons=list(matcher.people.persons),
        records=list(matcher.people.records),
        blanked=_as_frame(found.rows),
        mention="(?i)" + mention_pattern(matcher.distinctive_ids | matcher.own_details),
        sheets=[
            file.sheet
            for file in stored_files(warehouse).values()
            if file.sheet and matcher.matches_name(file.sheet, holds_them=file.digest in found.rows)
        ],
        lost=list(lost),
        alert_kinds=[name for name, kind in KINDS.items() if kind.quotes_files],
    )
    return records, set(loads or ())


def blank_rows(warehouse: Warehouse, rows: RowsByFile) -> None:
    """Blank these rows in the stored cells."""
    for text in stored_texts(warehouse):
        if text.path.stem in rows:
            text.blank(rows[text.path.stem])


def stored_texts(warehouse: Warehouse) -> Iterator[StoredText]:
    """Yield the cells of each loaded file, one at a time."""
    placeholders = warehouse.database.column("loads/placeholders")
    for digest, headers, is_void, unplaced in warehouse.database.rows("forget/files"):
        path = warehouse.cells / f"{digest}.parquet"
        yield StoredText(path, headers, warehouse.layout, placeholders, is_void, unplaced or ())


def _with_their_records(
    warehouse: Warehouse, people: People, stored: pl.DataFrame, texts: Sequence[StoredText]
) -> People:
    """Add the ids of their other records to these people's, and return them."""
    theirs = stored.filter(has_id_of(people))
    rows = [theirs]
    for text in texts:
        # Where a record's id is a hash, only its version says which row it came from.
        sources = theirs.filter(digest=text.path.stem)["file_row"].to_list()
        rows.append(text.keys.filter(has_id_of(people) | pl.col("file_row").is_in(sources)))
    people.records |= records_of(warehouse, pl.concat(rows, how="diagonal_relaxed"), people)
    return people


def _learn(people: People, forgotten: Forgotten, rows: Iterable[RawRow]) -> None:
    """Add the forgotten ids in any cell of these rows, and the details of the rows that are theirs.

    After a restore only the hashes of their ids are known, so the ids must be found again.
    """
    for row in rows:
        keys, words = row.people, set(filter(is_distinctive, map(normalise_id, row.cells)))
        people |= forgotten.among(People(words | keys.persons, words | keys.records))
        if keys.persons & people.persons or keys.records & people.records:
            people.details |= set(row.private)


def _shared_details(warehouse: Warehouse, people: People) -> set[str]:
    """Find those of their details that are also in a whole row of somebody else's."""
    # A check code is one record's alone, so it calls for no search.
    details = [compact(each) for each in people.details if not re.fullmatch(RECORD_KEY, each)]
    shared: set[str] = set()
    for text in stored_texts(warehouse) if details else ():
        others = text.cells.filter(~text.is_row_of(people) & ~text.is_unkeyed)
        shared |= details_among(others.select(r"^c\d+$"), details)
    return shared


def details_among(rows: pl.LazyFrame, details: Collection[str]) -> set[str]:
    """Return those of the compacted details that fill any cell."""
    found: set[str] = set()
    for batch in rows.collect_batches():
        cells = pl.concat(column.unique() for column in batch).str.normalize("NFKC")
        cells = cells.str.to_lowercase().str.replace_all(NOT_A_LETTER_OR_DIGIT, "")
        found.update(cells.filter(cells.is_in(list(details))))
    return found


def _as_frame(rows: RowsByFile) -> pl.DataFrame:
    pairs = [(digest, row) for digest, file_rows in rows.items() for row in file_rows]
    return pl.DataFrame(pairs, {"digest": pl.String, "file_row": pl.Int64}, orient="row")
