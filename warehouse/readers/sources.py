"""Where records come from. A new kind of source is a class with a name and a `store` method."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import polars as pl

from riskward.config.databases import URL
from riskward.config.resources import ResourceSettings
from riskward.errors import InputError, SettingsError
from riskward.warehouse.readers import START_BYTES, is_plain_text
from riskward.warehouse.readers.cells import (
    Landed,
    blaming_the_source,
    store_file,
    store_table,
    unreadable,
)
from riskward.warehouse.readers.isolation import (
    ReaderDiedError,
    ReaderTimeoutError,
    call_isolated,
    start_child,
)
from riskward.warehouse.readers.table import HEAD_ROWS, ReadOptions
from riskward.warehouse.readers.text import first_bytes
from riskward.warehouse.readers.typed import from_pandas, read_frame

SMALL_TEXT = 32 << 20
"""Bytes, were every line as long as the longest. Such a file has no more cells than that."""


@runtime_checkable
class RecordSource(Protocol):
    """Something that gives one table of records."""

    @property
    def name(self) -> str:
        """Return the name under which its load is listed."""

    def store(self, options: ReadOptions, limits: ResourceSettings) -> Landed:
        """Write its cells as text with `store_table`, or raise `InputError` with the reason."""


@dataclass(frozen=True)
class FileSource:
    """A file in any format that can be read."""

    path: Path
    name: str

    def store(self, options: ReadOptions, limits: ResourceSettings) -> Landed:
        """Read the file in a child process, unless it is small plain text, which can do no harm."""
        store = partial(store_file, self.path.absolute(), self.name, options)
        if _is_small_text(self.path.absolute()):
            return store()
        try:
            return call_isolated(store, limits.reader_bytes, limits.read_limit_minutes * 60)
        except ReaderTimeoutError:
            raise InputError(
                f"it was not read within {limits.read_limit_minutes:g} minutes. Export it again "
                "or, if it is large, split it or raise read_limit_minutes under [resources]."
            ) from None
        except ReaderDiedError:
            raise InputError(
                f"reading it crashed, or needed more than {limits.memory_gb:g} GB of memory. In a "
                "workbook, delete any stray cell far from the table. Export it again as CSV or, if "
                "it is large, split it or raise memory_gb under [resources]."
            ) from None


@dataclass(frozen=True)
class FrameSource:
    """A polars or pandas frame."""

    frame: Any
    name: str = "(frame)"

    def store(self, options: ReadOptions, limits: ResourceSettings) -> Landed:
        """Write the frame's cells. It is in memory already, so no limit applies."""
        is_polars = isinstance(self.frame, pl.DataFrame | pl.LazyFrame)
        with blaming_the_source():
            frame = self.frame.lazy().collect() if is_polars else from_pandas(self.frame)
            table = read_frame(frame, options)
            text = table.rows.collect().write_csv().encode()
            content = hashlib.sha256(text).hexdigest()
            return store_table(table, self.name, content, len(text), options.scratch)


def as_source(given: object) -> RecordSource:
    """Return the source for a path or a frame. A source is returned as it is."""
    if isinstance(given, str | PathLike):
        if URL.match(str(given)) and not Path(given).exists():
            # It is not quoted, since it may hold a password.
            raise SettingsError(
                "Only `init` takes a URL. For a site that exists, add a [sources.NAME] to "
                "riskward.toml, and run `riskward pull`."
            )
        return FileSource(Path(given), printable(Path(given).name))
    return given if isinstance(given, RecordSource) else FrameSource(given)


def prepare_to_read(given: Iterable[object]) -> None:
    """Start the process that reads files, if any of these is sure to need it."""
    paths = (Path(each) for each in given if isinstance(each, str | PathLike))
    with suppress(OSError, ValueError):
        if any(
            path.stat().st_size > SMALL_TEXT or not is_plain_text(first_bytes(path, START_BYTES))
            for path in filter(Path.is_file, paths)
        ):
            start_child()


def printable(name: str) -> str:
    """Return a file's name as text that can be printed and stored."""
    return name.encode(errors="replace").decode()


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
