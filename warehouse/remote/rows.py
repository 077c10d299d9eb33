"""The rows of a table or a query in another database, as text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from riskward.warehouse.readers.table import positions, spool
from riskward.warehouse.remote.connection import Remote

# The types that need more than their own text, by the code that each driver gives them.
KINDS: dict[str, dict[Any, str]] = {
    "postgresql": {16: "flag", 1184: "zoned", 25: "text", 1042: "text", 1043: "text"},
    "mysql": {16: "flag", 7: "zoned", 252: "text", 253: "text", 254: "text"},
}
WRITE_BUFFER = 1 << 20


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
    remote: Remote, columns: Sequence[RemoteColumn], scratch: Path, **selection: Any
) -> pl.LazyFrame:
    """Read the rows that `remote/select.sql` gives into scratch files, and scan them.

    The columns are `c0`, `c1`... All are text, except that a zoned time is one in UTC.
    """
    names = positions(len(columns))
    select = remote.text("select", columns=columns, **selection)
    if remote.dialect == "postgresql":
        # Several times faster than making a Python object of each cell.
        driver: Any = remote.connection.connection.driver_connection
        path = scratch / "copy.text"
        with path.open("wb", WRITE_BUFFER) as file, driver.cursor().copy(select) as copy:
            file.writelines(copy)
        rows = pl.scan_csv(path, schema=dict.fromkeys(names, pl.String), glob=False)
    else:
        options = {"no_parameters": True, "yield_per": 10_000}
        result = remote.connection.exec_driver_sql(select, None, options)
        numbered = ([0, None, *map(_as_text, row)] for row in result)
        rows = spool(numbered, len(names), scratch).select(names)
    zoned = [name for name, column in zip(names, columns, strict=True) if column.kind == "zoned"]
    return rows.with_columns(
        pl.col(zoned).str.to_datetime("%F %T%.f", time_unit="us", time_zone="UTC", strict=False)
    )


def _as_text(cell: object) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return cell.hex() if isinstance(cell, bytes) else str(cell)
