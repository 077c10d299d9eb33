"""Sources whose columns have names and types: Parquet, DuckDB and frames."""

import shutil
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl

from riskward.errors import InputError
from riskward.warehouse.readers.table import (
    ReadOptions,
    TextTable,
    choose_table,
    numbered,
    positions,
)


def read_frame(frame: pl.DataFrame | pl.LazyFrame, options: ReadOptions) -> TextTable:
    """Write each cell of a frame as text. A time with a zone becomes the site's local time."""
    schema = frame.collect_schema()
    if nested := [name for name, dtype in schema.items() if dtype.is_nested()]:
        raise InputError(
            "a column holds lists or records. Flatten it, or drop it.", f'It is "{nested[0]}".'
        )

    def as_text(cell: pl.Expr, dtype: pl.DataType) -> pl.Expr:
        if dtype.is_float():
            cell = cell.fill_nan(None)
        elif isinstance(dtype, pl.Datetime) and dtype.time_zone:
            cell = cell.dt.cast_time_unit("us").map_batches(
                partial(_local_times, zone=options.zone), pl.Datetime("us"), is_elementwise=True
            )
        return cell.cast(pl.String)

    cells = [as_text(pl.nth(index), dtype) for index, dtype in enumerate(schema.values())]
    named = dict(zip(positions(len(cells)), cells, strict=True))
    return TextTable(schema.names(), numbered(frame.lazy().select(**named), 1))


def _local_times(moments: pl.Series, zone: ZoneInfo | None) -> pl.Series:
    """Convert to local time by Python's offsets, since a machine's zone may have no name."""
    utc = moments.dt.convert_time_zone("UTC")
    # Clocks change only on the quarter hour.
    quarters = utc.dt.truncate("15m")
    distinct = quarters.drop_nulls().unique()
    offsets = [quarter.astimezone(zone).utcoffset() or timedelta(0) for quarter in distinct]
    shifts = quarters.replace_strict(
        distinct, offsets, default=None, return_dtype=pl.Duration("us")
    )
    return utc.dt.replace_time_zone(None) + shifts


def from_pandas(frame: Any) -> pl.DataFrame:
    """Convert a pandas frame through DuckDB, since polars would ask for pyarrow."""
    from riskward.warehouse.db.database import Database

    with Database.open(None) as database:
        return pl.DataFrame(database.connection.from_df(frame))


def read_parquet(path: Path, options: ReadOptions) -> TextTable:
    """Read a Parquet file."""
    return read_frame(pl.scan_parquet(path, glob=False), options)


def read_database(path: Path, options: ReadOptions) -> TextTable:
    """Read the only table of a DuckDB file, or the one that was named."""
    import duckdb

    from riskward.warehouse.db.database import Database

    # DuckDB follows a link, and cannot take a real name that is not UTF-8.
    if not str(path.resolve()).isprintable():
        path = shutil.copyfile(path, options.scratch / "database.text")
    try:
        with Database.open(path, read_only=True) as database:
            tables = {name: about for name, *about in database.rows("loads/foreign_tables")}
            name = choose_table(list(tables), options.sheet)
            schema, columns = tables[name]
            frame = database.frame("loads/foreign_rows", schema=schema, table=name, columns=columns)
    except duckdb.Error as error:
        raise InputError(
            "it is a DuckDB file that cannot be read. Close other connections to it, or copy it "
            "again.",
            str(error),
        ) from None
    return replace(read_frame(frame, options), sheet=name)
