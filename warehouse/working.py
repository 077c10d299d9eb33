"""The working database, which only the holder of the site's lock opens."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from pathlib import Path
from typing import Any, Self

import polars as pl

from riskward.config.settings import Settings
from riskward.config.vocabulary import normalise_name
from riskward.paths import CELLS, PRIVATE_FOLDER, SPILL, WORKING
from riskward.warehouse.cleaning.rules import define_macros
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn, Layout, read_layout
from riskward.warehouse.db.database import Database, Found
from riskward.warehouse.db.migrations import migrate

FOUND_COLUMNS: dict[str, Any] = dict.fromkeys(InferredColumn._fields, pl.String) | {
    "missing": pl.List(pl.String),
    "levels": pl.List(pl.String),
    "digits": pl.Int32,
    "accepted": pl.Boolean,
    "per_person": pl.Boolean,
}


class Warehouse:
    """A database, the text that was loaded into it, and the settings that it is read under."""

    def __init__(self, database: Database, folder: Path, settings: Settings) -> None:
        self.database = database
        self.folder, self.cells = folder, folder / CELLS
        self.use(settings)

    @classmethod
    @contextmanager
    def open(cls, folder: Path, settings: Settings) -> Iterator[Self]:
        """Open the working database in this folder, migrated to the present format."""
        (folder / CELLS).mkdir(PRIVATE_FOLDER, exist_ok=True)
        with Database.open(None) as database:
            database.run(
                "site/limit", spill=str(folder / SPILL), **settings.resources.database_limits
            )
            database.run("site/attach_working", path=str(folder / WORKING), name="working")
            migrate(database)
            define_macros(database)
            warehouse = cls(database, folder, settings)
            try:
                yield warehouse
            finally:
                warehouse._discard_unloaded_text()

    def use(self, settings: Settings) -> None:
        """Read the columns under these settings from now on."""
        self.settings, self.layout = settings, read_layout(self.database, settings)

    @property
    def outcomes(self) -> list[str]:
        """Return the names of the outcomes."""
        return [field.name for field in self.layout.outcomes]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the block's changes, or undo them and what was learned of the columns."""
        try:
            with self.database.transaction():
                yield
        except BaseException:
            self.use(self.settings)
            raise

    def beside(self, work: Callable[[Self], Found]) -> AbstractContextManager[Future[Found]]:
        """Work on what is committed while the block runs. See `Database.beside`."""
        return self.database.beside(lambda database: work(self._through(database)))

    @contextmanager
    def loading_ahead(self, load: Callable[[Self], None]) -> Iterator[None]:
        """Load records on a second connection while the block runs, and commit them after it.

        The block sees none of them, and must change no record and make no checkpoint.
        """
        with (
            self.database.second_connection() as other,
            other.transaction(),
            ThreadPoolExecutor(1) as thread,
        ):
            define_macros(other)
            loading = thread.submit(load, self._through(other))
            yield
            loading.result()
        self.use(self.settings)

    def checkpoint(self) -> None:
        """Write what has been committed to the file. Until then a crash would lose it."""
        self.database.run("site/checkpoint")

    def remember(self, found: Sequence[InferredColumn]) -> None:
        """Store what the files have shown of all the site's columns, in place of what was known."""
        named = self.settings.column_names
        outcomes = {normalise_name(field.name) for field in self.layout.with_role("outcome")}
        is_open = not self.database.value("site/has_models")
        columns = [
            column._replace(
                # A test's result must not become an input when its outcome leaves the settings.
                left_out=reasons.OUTCOME
                if normalise_name(column.name) in outcomes
                else column.left_out,
                accepted=(column.accepted or is_open) and normalise_name(column.name) not in named,
            )
            for column in found
        ]
        # This table is published, so it keeps no words from a column that is not.
        fields = Layout(self.settings, columns).by_name
        columns = [
            each.without_words() if fields[normalise_name(each.name)].kind == "private" else each
            for each in columns
        ]
        frame = pl.DataFrame(columns, schema=FOUND_COLUMNS, orient="row")
        self.database.run("site/save_found_columns", found=frame.with_row_index("position"))
        self.use(self.settings)

    def tables(self) -> dict[tuple[str, str], list[str]]:
        """Return each stored table's columns, under its schema and its name."""
        return {(schema, name): each for schema, name, each in self.database.rows("site/tables")}

    def stored_columns(self) -> list[str]:
        """Return the input columns of `store.versions`, which are named like `number:hgb`."""
        return self.database.column("site/stored_columns")

    def _through(self, database: Database) -> Self:
        other = copy(self)
        other.database = database
        return other

    def _discard_unloaded_text(self) -> None:
        """Remove the text of refused loads, which is written before a load commits."""
        kept = set(self.database.column("loads/digests"))
        kept.update(self.database.column("databases/bookmark_files"))
        for path in self.cells.iterdir():
            if path.stem not in kept:
                path.unlink()
