"""The connection to DuckDB."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import duckdb

from riskward.sql import render

if TYPE_CHECKING:
    import polars as pl

CONFIG: dict[str, Any] = {
    # Hospital networks block the download of an extension, so never start one.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # In DuckDB 2.0.1 the first can bound a sum wrongly, and then wraps it around in silence. The
    # second takes a second to plan a hundred history features.
    "disabled_optimizers": "compressed_materialization,projection_placement",
}
# Faults of a database's file rather than of one query.
STORAGE_ERRORS = (duckdb.IOException, duckdb.FatalException, duckdb.SerializationException)
PARSED_KEPT = 256
"""So many rendered templates stay parsed."""

Found = TypeVar("Found")


class Database:
    """A connection that runs the templates of `riskward.sql` by name.

    Each keyword of a call is both Jinja context and a `$parameter`, and a polars frame is a table
    of that name. A template may hold several statements, of which the last gives the result.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        # Each file, outcome and replayed night runs much the same SQL.
        self._parse = lru_cache(PARSED_KEPT)(connection.extract_statements)

    @classmethod
    def open(cls, path: Path | None, *, read_only: bool = False) -> Self:
        """Open a database file, or without a path, a database in memory."""
        return cls(duckdb.connect(path or ":memory:", read_only, CONFIG))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's statements together, or roll all of them back."""
        self.connection.begin()
        try:
            yield
        except BaseException:
            self.connection.abort()
            self.connection.rollback()
            raise
        self.connection.commit()

    @contextmanager
    def beside(self, work: Callable[[Self], Found]) -> Iterator[Future[Found]]:
        """Work on a second connection while the block runs, since a query is planned on one core.

        That connection sees only what is committed, and no temporary table or macro.
        """
        with self.second_connection() as other, ThreadPoolExecutor(1) as thread:
            yield thread.submit(work, other)

    def second_connection(self) -> Self:
        """Return another connection to the database in use."""
        other = type(self)(self.connection.cursor())
        other.run("site/use", name=self.value("site/current"))
        return other

    def run(self, template: str, /, **values: Any) -> None:
        """Run a template for its effect."""
        self.rows(template, **values)

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        """Return a template's rows as tuples."""
        with interruptible(), self._last_statement(template, values) as (statement, parameters):
            return self.connection.execute(statement, parameters).fetchall()

    def dicts(self, template: str, /, **values: Any) -> list[dict[str, Any]]:
        """Return a template's rows, each by column name."""
        rows = self.rows(template, **values)
        names = [column[0] for column in self.connection.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def value(self, template: str, /, **values: Any) -> Any:
        """Return a template's first cell, or None if it has no row."""
        rows = self.rows(template, **values)
        return rows[0][0] if rows else None

    def column(self, template: str, /, **values: Any) -> list[Any]:
        """Return the cells of a template's only column."""
        return [cell for (cell,) in self.rows(template, **values)]

    def state(self, name: str) -> Any:
        """Return one column of `store.site`, the single row that holds the site's state."""
        return self.dicts("site/state")[0][name]

    def frame(self, template: str, /, **values: Any) -> "pl.DataFrame":
        """Return a template's rows as a polars frame."""
        import polars as pl

        with interruptible(), self._last_statement(template, values) as (statement, parameters):
            return pl.DataFrame(self.connection.sql(statement, params=parameters or None))

    @contextmanager
    def _last_statement(
        self, template: str, values: Mapping[str, Any]
    ) -> Iterator[tuple[duckdb.Statement, dict[str, Any]]]:
        frames = [name for name, value in values.items() if hasattr(value, "__arrow_c_stream__")]
        for name in frames:
            self.connection.register(name, _Stream(values[name]))
        *leading, last = [
            (statement, {name: values[name] for name in statement.named_parameters})
            for statement in self._parse(render(template, **values))
        ]
        for statement, parameters in leading:
            self.connection.execute(statement, parameters).fetchall()
        yield last
        for name in frames:
            self.connection.unregister(name)


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C during a query end the command. DuckDB's error would pass for a failed step."""
    try:
        yield
    except (RuntimeError, duckdb.InvalidInputException) as error:
        if str(error).rstrip().endswith(("Query interrupted", "failed: KeyboardInterrupt:")):
            raise KeyboardInterrupt from None
        raise


class _Stream:
    """A frame's Arrow stream alone. Given the frame itself, DuckDB would ask for pyarrow."""

    def __init__(self, frame: "pl.DataFrame") -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__
