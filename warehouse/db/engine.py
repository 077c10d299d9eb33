"""Starting DuckDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

if TYPE_CHECKING:
    from concurrent.futures import Future

CONFIG: dict[str, Any] = {
    # Hospital networks block the download of an extension, so never start one.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # In DuckDB 2.0.1 this one can bound a sum wrongly, and then wraps it around in silence.
    "disabled_optimizers": "compressed_materialization",
}

_ahead: "ContextVar[Iterator[Future[duckdb.DuckDBPyConnection]]]" = ContextVar("ahead")


def connect(path: Path | None = None, *, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    """Without a path, the database is in memory."""
    if path is None and (started := next(_ahead.get(iter(())), None)):
        return started.result()
    return duckdb.connect(path or ":memory:", read_only, CONFIG)


@contextmanager
def starting_ahead(count: int) -> Iterator[None]:
    """A start takes 15 ms and no Python, so it can go on while a command imports its job."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as beside:
        token = _ahead.set(iter([beside.submit(connect) for _ in range(count)]))
        try:
            yield
        finally:
            _ahead.reset(token)
