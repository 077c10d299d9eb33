"""A source's cells written to a Parquet file, with every way of failing told as an input error."""

import errno
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from riskward.errors import InputError, RiskwardError, is_disk_full
from riskward.paths import PRIVATE_FILE, replacing
from riskward.warehouse.readers import read_file
from riskward.warehouse.readers.table import LONGEST_CELL, ReadOptions, TextTable, positions

# DuckDB gives each row group to one thread.
ROW_GROUP = 61_440
# A group is built in memory, so a wide table's has fewer rows.
ROW_GROUP_CELLS = 4_000_000
SMALL_FILE = 1 << 20
"""Bytes. Nightly files pile up, and packing one tightly takes no time. For a large one it would."""
# These are faults of the site or the machine, for which no file is set aside.
SITE_FAULTS = (errno.EACCES, errno.EROFS, errno.EIO, errno.EMFILE, errno.ENFILE)


@dataclass(frozen=True)
class Landed:
    """A source whose cells are stored as text, and how it was read."""

    file: str
    digest: str
    """It is the same whenever the same content is read in the same way."""
    path: Path
    headers: Sequence[str]
    """The names of `c0`, `c1`... One is empty if its column has neither a name nor a value."""
    rows: int
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    labels: Sequence[str] = ()

    @property
    def cells(self) -> pl.LazyFrame:
        """Scan the stored rows: `file_row`, `flaw`, then the cells."""
        return pl.scan_parquet(self.path, glob=False)


def store_file(path: Path, name: str, options: ReadOptions) -> Landed:
    """Read a file, and write its cells to the scratch folder under the name of their digest."""
    try:
        with path.open("rb") as file:
            content, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
    except OSError as error:
        raise unreadable(path, error) from None
    with blaming_the_source():
        # Libraries refuse a name that is not UTF-8, or take one with `?` or `*` for a pattern.
        link = options.scratch / "source.text"
        link.unlink(missing_ok=True)
        link.symlink_to(path)
        return store_table(read_file(link, options), name, content, size, options.scratch)


def save_cells(rows: pl.LazyFrame, path: Path, size: int) -> None:
    """Write rows to a private Parquet file. `size` is roughly the bytes that they take."""
    with replacing(path, PRIVATE_FILE) as draft:
        rows.sink_parquet(
            draft,
            compression="zstd" if size < SMALL_FILE else "lz4",
            statistics=False,
            row_group_size=min(ROW_GROUP, ROW_GROUP_CELLS // len(rows.collect_schema())),
        )


def unreadable(path: Path, error: OSError) -> InputError:
    """Return the error for a file that the system will not open or read."""
    shown = str(path).encode(errors="replace").decode()
    return InputError(f"{error.strerror}. Check its path and permissions.", f"The path is {shown}.")


@contextmanager
def blaming_the_source() -> Iterator[None]:
    """Turn whatever a parser raises on a damaged file, a Rust panic too, into `InputError`."""
    try:
        yield
    except (RiskwardError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        if is_disk_full(error):
            raise OSError(str(error)) from None
        if isinstance(error, OSError) and error.errno in SITE_FAULTS:
            raise
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = f"{type(error).__name__}: {error}".splitlines()[0][:300]
        raise InputError(
            "it is damaged. Copy or export it again.", cause.encode(errors="replace").decode()
        ) from None


def store_table(table: TextTable, name: str, content: str, size: int, folder: Path) -> Landed:
    """Write a table's cells to the folder. `content` is a digest of its `size` bytes."""
    if not table.headers:
        raise InputError("it is empty. Export it again.")
    digest = hashlib.sha256(f"{content}{table.sheet}{table.headers}".encode()).hexdigest()
    path = folder / f"{digest}.parquet"
    if not path.exists():
        save_cells(_filled_rows(table), path, size)
    cells = pl.scan_parquet(path, glob=False)
    too_long = pl.col("file_row").filter(flaw="long_cell").min()
    rows, long_row = cells.select(pl.len(), too_long).collect().row(0)
    if long_row:
        raise InputError(f"row {long_row} has a cell of over {LONGEST_CELL:,} bytes. Shorten it.")
    headers = _tidy_headers(table.headers, cells)
    how_read = (table.encoding, table.separator, table.sheet)
    return Landed(name, digest, path, headers, rows, *how_read, table.labels)


def _filled_rows(table: TextTable) -> pl.LazyFrame:
    longest = pl.max_horizontal(pl.col(positions(len(table.headers))).str.len_bytes())
    is_long = pl.col("longest") > LONGEST_CELL
    return (
        table.rows.with_columns(longest=longest)
        .filter(pl.col("longest") > 0)
        .with_columns(flaw=pl.when(is_long).then(pl.lit("long_cell")).otherwise("flaw"))
        .drop("longest")
    )


def _tidy_headers(typed: Sequence[str], cells: pl.LazyFrame) -> list[str]:
    """Return the headers without stray spaces. An unnamed column with values is numbered."""
    headers = [" ".join(header.replace("\0", "").split()) for header in typed]
    if unnamed := [position for position, header in enumerate(headers) if not header]:
        whole_rows = cells.filter(pl.col("flaw").ne_missing("broken_row"))
        is_filled = pl.col([f"c{position}" for position in unnamed]).str.strip_chars() != ""
        filled = whole_rows.select(is_filled.any()).collect().row(0)
        for position, has_values in zip(unnamed, filled, strict=True):
            headers[position] = f"column_{position + 1}" if has_values else ""
    if twice := [header for header, times in Counter(headers).items() if header and times > 1]:
        raise InputError(
            "its header has a name twice. Rename one.",
            f'In it, two columns are named "{twice[0]}".',
        )
    return headers
