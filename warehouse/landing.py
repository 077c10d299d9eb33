"""A source's cells, kept as text in one Parquet file that is never published.

The text stays out of the database, so that a byte copy of the database holds no name.
"""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from riskward.config.folder import PRIVATE_FILE, replacing
from riskward.config.input import InputSettings
from riskward.config.settings import Settings
from riskward.config.vocabulary import fold
from riskward.errors import InputError, is_disk_full
from riskward.warehouse.readers import read_file
from riskward.warehouse.readers.table import LONGEST_CELL, Table, positions
from riskward.warehouse.readers.typed import from_pandas, read_frame

Source = str | PathLike[str] | pl.DataFrame | Any
"""A file, or a polars or pandas frame."""
# DuckDB gives each row group to one thread.
ROW_GROUP = 61_440
SMALL_FILE = 1 << 20
"""Bytes. Nightly files pile up, and packing one tightly takes no time. For a large one it would."""


class Evidence(NamedTuple):
    """What a file's cells show of its dates and decimals, whatever the settings say."""

    dates: Sequence[tuple[Any, ...]]
    """The rows of `cleaning/date_orders.sql`."""
    decimals: Sequence[tuple[Any, ...]]
    """The rows of `cleaning/decimal_evidence.sql`."""


@dataclass(frozen=True)
class Landed:
    file: str
    digest: str
    path: Path
    headers: Sequence[str]
    """For `c0`, `c1`... Empty for a column with neither a name nor a value."""
    rows: int
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    evidence: Evidence | None = None
    """If `init` has gathered it already."""

    @property
    def cells(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.path, glob=False)


def name_of(source: Source) -> str:
    name = Path(source).name if isinstance(source, str | PathLike) else "(frame)"
    return name.encode(errors="replace").decode()


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        error.file = file
        raise


def land(source: Source, folder: Path, settings: Settings, known: Collection[str]) -> Landed:
    """`known` holds the folded names of the columns to expect, which help to find the header."""
    with naming(name_of(source)):
        try:
            table, content, size = _read(source, settings.input, known, folder)
            digest = hashlib.sha256(f"{content}{table.sheet}{table.headers}".encode()).hexdigest()
            path = folder / f"{digest}.parquet"
            if not path.exists():
                _write(table, path, size)
        except (pl.exceptions.PolarsError, UnicodeError) as error:
            if is_disk_full(error):
                raise
            cause = str(error).splitlines()[0]
            raise InputError(f"it is damaged ({cause}). Copy or export it again.") from None
        finally:
            for copy in folder.glob("*.text"):
                copy.unlink()
        cells = pl.scan_parquet(path, glob=False)
        too_long = cells.filter(flaw="long_cell").select(pl.col("file_row").min())
        if row := too_long.collect().item():
            raise InputError(f"row {row} has a cell of over {LONGEST_CELL:,} bytes. Shorten it.")
        rows = cells.select(pl.len()).collect().item()
        headers = _tidy_headers(table.headers, cells)
    return Landed(
        name_of(source), digest, path, headers, rows, table.encoding, table.separator, table.sheet
    )


def _read(
    source: Source, settings: InputSettings, known: Collection[str], scratch: Path
) -> tuple[Table, str, int]:
    """The table, and the digest and the size of what it was read from."""
    if not isinstance(source, str | PathLike):
        is_polars = isinstance(source, pl.DataFrame | pl.LazyFrame)
        table = read_frame(source.lazy().collect() if is_polars else from_pandas(source))
        text = table.rows.collect().write_csv().encode()
        return table, hashlib.sha256(text).hexdigest(), len(text)
    try:
        with Path(source).open("rb") as file, ThreadPoolExecutor(1) as beside:
            content = beside.submit(hashlib.file_digest, file, "sha256")
            table = read_file(Path(source), settings, known, scratch)
            return table, content.result().hexdigest(), file.tell()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{error.strerror}. Check the path {source}.") from None


def _write(table: Table, path: Path, size: int) -> None:
    if not table.headers:
        raise InputError("it is empty. Export it again.")
    longest = pl.max_horizontal(pl.col(positions(len(table.headers))).str.len_bytes())
    is_long = pl.col("longest") > LONGEST_CELL
    rows = (
        table.rows.with_columns(longest=longest)
        .filter(pl.col("longest") > 0)
        .with_columns(flaw=pl.when(is_long).then(pl.lit("long_cell")).otherwise("flaw"))
        .drop("longest")
    )
    save_cells(rows, path, size)


def save_cells(rows: pl.LazyFrame, path: Path, size: int) -> None:
    """`size` is roughly the bytes that they take."""
    with replacing(path, PRIVATE_FILE) as draft:
        rows.sink_parquet(
            draft,
            compression="zstd" if size < SMALL_FILE else "lz4",
            statistics=False,
            row_group_size=ROW_GROUP,
        )


def _tidy_headers(typed: Sequence[str], cells: pl.LazyFrame) -> list[str]:
    headers = [" ".join(header.replace("\0", "").split()) for header in typed]
    for position, header in enumerate(headers):
        is_filled = pl.col(f"c{position}").str.strip_chars() != ""
        if not header and cells.select(is_filled.any()).collect().item():
            headers[position] = f"column_{position + 1}"
    if twice := [header for header in headers if header and headers.count(header) > 1]:
        raise InputError(f'two columns are named "{twice[0]}". Rename one.')
    return headers


def position_of(headers: Sequence[str], name: str | None) -> int | None:
    folded = [fold(header) for header in headers]
    return folded.index(fold(name)) if name and fold(name) in folded else None
