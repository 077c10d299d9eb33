"""The rows of a source that are new or changed.

A cursor alone would miss rows that share its last value, or that commit late. So each pull reads
the latest known rows again, and leaves out those that are as they were.
"""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import polars as pl

from riskward.config.settings import did_you_mean
from riskward.errors import InputError
from riskward.warehouse.readers.cells import Landed, blaming_the_source, store_table
from riskward.warehouse.readers.landing import position_of
from riskward.warehouse.readers.table import ReadOptions, TextTable, numbered
from riskward.warehouse.readers.typed import read_frame
from riskward.warehouse.remote.bookmark import Bookmark, fingerprints
from riskward.warehouse.remote.child import Address
from riskward.warehouse.remote.connection import transaction
from riskward.warehouse.remote.rows import RemoteColumn, describe, read_rows, scanning
from riskward.warehouse.remote.source import DatabaseSource

NUMBER, TIME = r"^-?\d+(\.\d+)?$", r"^\d{4}-\d\d-\d\d"


def pull(source: DatabaseSource, address: Address, options: ReadOptions) -> tuple[Landed, str]:
    """Store the rows that are news, and return them with the stem of the next bookmark."""
    settings, folder = source.settings, options.scratch
    given = settings.model_dump_json(include={"url", "table", "query", "cursor"})
    definition = sha256(given.encode()).hexdigest()
    path = folder / f"{source.bookmark}.parquet"
    last = Bookmark.read(path) if path.exists() else None
    start = last.start if last and last.definition == definition else None

    read, column, cursors = _read(source, address, options, start)
    if start and cursors.is_null().all():
        # The rows that were known are gone, so the table may have been numbered afresh.
        read, column, cursors = _read(source, address, options, start := None)
    if last and not read.rows:
        # A table that is emptied and filled again brings no news.
        return read, path.stem

    hashes = fingerprints(read.cells) if last else None
    is_new = ~hashes.is_in(last.known.implode()) if last and hashes is not None else None
    known = (cursors if is_new is None else cursors.filter(~is_new)).drop_nulls()
    in_window = pl.repeat(True, read.rows, eager=True)
    if column and len(known) > settings.look_back:
        start = known[-settings.look_back]
        in_window = (cursors.eq_missing(start).cum_sum() > 0) | cursors.is_null()
        if column.kind == "zoned":
            moment = datetime.fromisoformat(start).replace(tzinfo=options.zone).astimezone(UTC)
            start = str(moment.replace(tzinfo=None))
    window = fingerprints(_rows(read, in_window)) if hashes is None else hashes.filter(in_window)
    bookmark = Bookmark(definition, start, window).write(folder)
    if is_new is None or is_new.all():
        return read, bookmark
    news = TextTable(read.headers, numbered(_rows(read, is_new).drop("file_row", "flaw"), 1))
    return _store(news, source, folder, size=int(is_new.sum()) * len(read.headers)), bookmark


def _read(
    source: DatabaseSource, address: Address, options: ReadOptions, start: str | None
) -> tuple[Landed, RemoteColumn | None, pl.Series]:
    """Store the rows from `start` on, in the cursor's order. Also return its column and cells."""
    table, query = source.settings.table, (source.settings.query or "").rstrip("; \t\r\n")
    with transaction(address) as remote:
        columns = describe(remote, table, query)
        names = [column.name for column in columns]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f'two columns are named "{twice[0]}". Rename one in the query.')
        place = _place_of(source.settings.cursor, names)
        cursor = None if place is None else columns[place]
        selection = {"table": table, "query": query, "cursor": cursor, "start": start}
        with scanning(read_rows(remote, columns, **selection)) as (rows, size):
            cells = replace(read_frame(rows, options), headers=names)
            read = _store(cells, source, options.scratch, size)
    if cursor is None:
        return read, None, pl.repeat(None, read.rows, dtype=pl.String, eager=True)
    cursors = read.cells.select(f"c{place}").collect().to_series()
    _check_cursor(cursor, cursors.drop_nulls())
    return read, cursor, cursors


def _place_of(cursor: str | None, names: Sequence[str]) -> int | None:
    place = position_of(names, cursor)
    if cursor and place is None:
        raise InputError(f'it has no column "{cursor}" for a cursor. {did_you_mean(cursor, names)}')
    return place


def _check_cursor(column: RemoteColumn, cells: pl.Series) -> None:
    """Refuse a cursor that the database sorts as text, in which 10 comes before 9."""
    are_numbers = column.kind != "text" and cells.str.contains(NUMBER).all()
    if not (cells.cast(pl.Float64).is_sorted() if are_numbers else cells.str.contains(TIME).all()):
        raise InputError(
            f'its cursor "{column.name}" must be a column of numbers, or of times like '
            "2026-03-04 08:30. Choose another, or leave the cursor out."
        )


def _rows(read: Landed, is_wanted: pl.Series) -> pl.LazyFrame:
    """Scan some of the stored rows. They are usually the last, and the rest is not even read."""
    first = is_wanted.arg_true().min() if is_wanted.any() else read.rows
    assert isinstance(first, int)
    places = is_wanted[first:].arg_true().implode()
    return (
        read.cells.slice(first).with_row_index().filter(pl.col("index").is_in(places)).drop("index")
    )


def _store(table: TextTable, source: DatabaseSource, folder: Path, size: int) -> Landed:
    # No pull is a duplicate of another: a row may change, change back, and change again.
    with blaming_the_source():
        return store_table(table, source.name, secrets.token_hex(16), size, folder)
