"""The rows of a table or a query in another database, as text."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple

import polars as pl
from polars.io.plugins import register_io_source

from riskward.warehouse.readers.table import positions
from riskward.warehouse.remote.connection import Remote

# The types that need more than their own text, by the code that each driver gives them.
KINDS: dict[str, dict[Any, str]] = {
    "postgresql": {16: "flag", 1184: "zoned", 25: "text", 1042: "text", 1043: "text"},
    "mysql": {16: "flag", 7: "zoned", 252: "text", 253: "text", 254: "text"},
}
BATCH_CELLS = 300_000
"""The socket's buffer holds this much, so the server need not wait while a batch is parsed."""


class RemoteColumn(NamedTuple):
    """A column, and whether it is a `flag`, `text`, or a time that is `zoned`."""

    name: str
    kind: str | None


def describe(remote: Remote, table: str | None, query: str | None = None) -> list[RemoteColumn]:
    """Return the columns of a table or a query, without reading a row."""
    with remote.explaining("Check the table or the query, and the right to read it."):
        result = remote.query("describe", table=table, query=query)
    kinds = KINDS.get(remote.dialect, {})
    with result:
        assert result.cursor
        return [RemoteColumn(each[0], kinds.get(each[1])) for each in result.cursor.description]


def read_rows(
    remote: Remote, columns: Sequence[RemoteColumn], **selection: Any
) -> Generator[pl.DataFrame]:
    """Yield the rows that `remote/select.sql` gives, in batches, of which the last is empty.

    The columns are `c0`, `c1`... All are text, except that a zoned time is one in UTC.
    """
    schema = dict.fromkeys(positions(len(columns)), pl.String)
    zoned = pl.col([n for n, column in zip(schema, columns, strict=True) if column.kind == "zoned"])
    times = zoned.str.to_datetime("%F %T%.f", time_unit="us", time_zone="UTC", strict=False)
    select, size = remote.text("select", columns=columns, **selection), BATCH_CELLS // len(schema)
    if remote.dialect == "postgresql":
        for text in _copy_out(remote, select, size):
            yield pl.read_csv(text, schema=schema).with_columns(times)
    else:
        options = {"no_parameters": True, "yield_per": size}
        for rows in remote.connection.exec_driver_sql(select, None, options).partitions(size):
            cells = [list(map(_as_text, row)) for row in rows]
            yield pl.DataFrame(cells, schema, orient="row").with_columns(times)
    yield pl.DataFrame(schema=schema).with_columns(times)


@contextmanager
def scanning(batches: Generator[pl.DataFrame]) -> Iterator[tuple[pl.LazyFrame, int]]:
    """Yield the batches as a frame to be read once and whole, and roughly the first one's bytes.

    So polars works on one batch while the server makes the next.
    """
    first, lock = next(batches), Lock()
    failures: list[Exception] = []

    def fetch() -> pl.DataFrame | None:
        with lock:
            try:
                return next(batches, None)
            except Exception as error:
                # Raised within polars, it would lose its type.
                failures.append(error)
                return None

    def scan(*_: object) -> Iterator[pl.DataFrame]:
        yield first
        while (batch := fetch()) is not None:
            yield batch

    try:
        yield register_io_source(scan, schema=first.schema), 4 * first.height * first.width
    finally:
        with lock:
            batches.close()
    if failures:
        raise failures[0]


def _copy_out(remote: Remote, statement: str, size: int) -> Iterator[bytes]:
    """Yield CSV texts of so many rows. This is much faster than a Python object for each cell."""
    driver: Any = remote.connection.connection.driver_connection
    with driver.cursor().copy(statement) as copy:
        header = bytes(next(lines := iter(copy)))
        while True:
            (text := BytesIO()).writelines(islice(lines, size))
            if not text.tell():
                return
            yield header + text.getvalue()


def _as_text(cell: object) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return cell.hex() if isinstance(cell, bytes) else str(cell)
