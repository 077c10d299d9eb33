"""A source's cells, kept as text in one Parquet file that is never published.

The text stays out of the database, so that a byte copy of the database holds no name.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from riskward.config.resources import ResourceSettings
from riskward.config.settings import Settings
from riskward.config.vocabulary import fold
from riskward.errors import InputError
from riskward.warehouse.readers import is_plain_text
from riskward.warehouse.readers.cells import Stored, store_file, store_frame, unreadable
from riskward.warehouse.readers.cells import save_cells as save_cells
from riskward.warehouse.readers.isolation import ReaderDiedError, ReaderTimeoutError, call_isolated
from riskward.warehouse.readers.table import HEAD_ROWS, ReadOptions

Source = str | PathLike[str] | pl.DataFrame | Any
"""A file, or a polars or pandas frame."""
SMALL_TEXT = 8 << 20
"""Bytes, were every line as long as the longest. Such a file has no more cells than that."""


class Evidence(NamedTuple):
    """What a file's cells show of its dates and decimals, whatever the settings say."""

    dates: Sequence[tuple[Any, ...]]
    """The rows of `cleaning/date_orders.sql`."""
    decimals: Sequence[tuple[Any, ...]]
    """The rows of `cleaning/decimal_evidence.sql`."""


@dataclass(frozen=True)
class Landed:
    """A source whose cells are stored, and how it was read."""

    file: str
    digest: str
    """The same for the same content, read the same way."""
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
        """Scan the stored rows: `file_row`, `flaw`, then the cells."""
        return pl.scan_parquet(self.path, glob=False)


def name_of(source: Source) -> str:
    """Return a source's name, as text that can be printed and stored."""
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
    """Store a source's cells in the folder, or raise `InputError` with the reason why not.

    `known` holds the folded names of the columns to expect, which help to find the header.
    """
    reading, zone = settings.input, settings.schedule.timezone
    options = ReadOptions(reading.encodings, reading.sheet, zone, set(known), folder.absolute())
    try:
        with naming(name_of(source)):
            if isinstance(source, str | PathLike):
                stored = _store_within_limits(Path(source).absolute(), options, settings.resources)
            else:
                stored = store_frame(source, options)
    finally:
        for leftover in (*folder.glob("*.text"), *folder.glob(".*.draft")):
            leftover.unlink()
    return Landed(name_of(source), *stored._replace(path=folder / stored.path.name))


def _store_within_limits(path: Path, options: ReadOptions, limits: ResourceSettings) -> Stored:
    """A child process reads any file but a small text file, which cannot do harm."""
    store = partial(store_file, path, options)
    if _is_small_text(path):
        return store()
    try:
        return call_isolated(store, limits.reader_bytes, limits.read_limit_minutes * 60)
    except ReaderTimeoutError:
        raise InputError(
            f"it was not read within {limits.read_limit_minutes:g} minutes. Export it again or, "
            "if it is large, split it or raise read_limit_minutes under [resources]."
        ) from None
    except ReaderDiedError:
        raise InputError(
            f"reading it crashed, or needed more than {limits.memory_gb:g} GB of memory. In a "
            "workbook, delete any stray cell far from the table. Export it again as CSV or, if it "
            "is large, split it or raise memory_gb under [resources]."
        ) from None


def _is_small_text(path: Path) -> bool:
    try:
        if not path.is_file() or path.stat().st_size > SMALL_TEXT:
            return False
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    lines = data.splitlines()
    # A line break within quotes would let a row be wider than any line.
    are_rows = all(line.count(b'"') % 2 == 0 for line in lines[:HEAD_ROWS])
    padded = len(lines) * max(map(len, lines), default=0)
    return is_plain_text(data) and are_rows and padded <= SMALL_TEXT


def position_of(headers: Sequence[str], name: str | None) -> int | None:
    """Return the place of the header that has this name, in any letter case."""
    folded = [fold(header) for header in headers]
    return folded.index(fold(name)) if name and fold(name) in folded else None
