"""Sources whose columns already have names: Parquet, JSON Lines, SAS, DuckDB and frames."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from riskward.config.settings import did_you_mean
from riskward.config.text import BYTE_ORDER_MARK
from riskward.config.vocabulary import fold
from riskward.errors import InputError
from riskward.warehouse.database import Database
from riskward.warehouse.readers.table import Table, check_width, numbered, positions
from riskward.warehouse.readers.text import Text


def read_frame(frame: pl.DataFrame | pl.LazyFrame) -> Table:
    schema = frame.collect_schema()
    if nested := [name for name, dtype in schema.items() if dtype.is_nested()]:
        raise InputError(f'column "{nested[0]}" holds lists or records. Flatten it, or drop it.')
    cells = [
        (pl.nth(index).fill_nan(None) if dtype.is_float() else pl.nth(index)).cast(pl.String)
        for index, dtype in enumerate(schema.values())
    ]
    named = dict(zip(positions(len(cells)), cells, strict=True))
    return Table(schema.names(), numbered(frame.lazy().select(**named), 1))


def from_pandas(frame: Any) -> pl.DataFrame:
    """Through DuckDB, since polars would ask for pyarrow."""
    with Database.open(None) as database:
        return pl.DataFrame(database.connection.from_df(frame))


def read_parquet(path: Path) -> Table:
    return read_frame(pl.scan_parquet(path, glob=False))


def read_json_lines(text: Text) -> Table:
    rows = []
    for number, line in enumerate(text.lines(), 1):
        try:
            # Numbers stay as they were typed.
            row = json.loads(
                line.removeprefix(BYTE_ORDER_MARK).strip() or "{}", parse_int=str, parse_float=str
            )
            rows.append({name: _json_text(value) for name, value in row.items()})
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"line {number} is not one JSON object. Correct it.") from None
    header_of = _json_headers(dict.fromkeys(map(tuple, rows)))
    headers = list(dict.fromkeys(header_of.values()))
    check_width(len(headers))
    if len(headers) < len(header_of):
        rows = [{header_of[key]: value for key, value in row.items()} for row in rows]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(headers, pl.String))
    return replace(read_frame(frame), encoding=text.encoding)


def _json_headers(key_sets: Collection[Sequence[str]]) -> dict[str, str]:
    """`Hb` on one line and `HB` on the next are one column. On the same line they are two."""
    counts = (Counter(map(fold, keys)) for keys in key_sets)
    twins = {name for count in counts for name, times in count.items() if times > 1}
    first: dict[str, str] = {}
    return {
        key: key if fold(key) in twins else first.setdefault(fold(key), key)
        for keys in key_sets
        for key in keys
    }


def _json_text(value: object) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)


def read_xpt(path: Path) -> Table:
    import pyreadstat

    try:
        frame, _ = pyreadstat.read_xport(str(path), output_format="polars")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(
            f"it is not a whole SAS transport file ({error}). Copy it again."
        ) from None
    return read_frame(frame)


def read_database(path: Path, wanted: str | None) -> Table:
    try:
        with Database.open(path, read_only=True) as database:
            tables = dict(database.rows("loads/foreign_tables"))
            named = [name for name in tables if wanted and fold(name) == fold(wanted)]
            if len(tables) != 1 and not named:
                raise InputError(
                    f"name its table with --table. {did_you_mean(wanted or '', tables)}"
                )
            name = (named or list(tables))[0]
            frame = database.frame("loads/foreign_rows", schema=tables[name], table=name)
    except duckdb.Error as error:
        raise InputError(f"{error}\nClose other connections to it, or copy it again.") from None
    return replace(read_frame(frame), sheet=name)
