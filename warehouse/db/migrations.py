"""The format of the working database. `sql/schema/N` takes it from version N - 1 to N."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import duckdb

from riskward.errors import SiteError
from riskward.paths import SiteFolder
from riskward.sql import FOLDER, templates_in
from riskward.warehouse.db import undo
from riskward.warehouse.db.database import Database

if TYPE_CHECKING:
    from riskward.config.settings import Settings


class Stored(NamedTuple):
    version: int
    last_load: int


def latest_version() -> int:
    return max(int(step.name) for step in (FOLDER / "schema").iterdir())


def stored_version(database: Database) -> int:
    """0 for a new database. One from a newer release is refused."""
    version: int = database.value("site/format_version") if database.value("site/has_tables") else 0
    if version > latest_version():
        raise SiteError(
            f"This site has format {version}, and this riskward knows only {latest_version()}. "
            "Upgrade riskward. The site was not changed."
        )
    return version


def migrate(database: Database) -> None:
    """All the steps, or none."""
    with database.transaction():
        for version in range(stored_version(database) + 1, latest_version() + 1):
            for template in templates_in(f"schema/{version}"):
                database.run(template)
            database.run("site/set", name="format_version", value=version)


def upgrade(folder: SiteFolder, settings: Settings) -> None:
    """Migrate a fresh copy of the working database, which then takes its place."""
    fresh = folder.private / ".upgraded.draft"
    with Database.open(None) as database:
        database.run("site/limit", spill=str(folder.spill), **settings.resources.database_limits)
        database.run("upkeep/copy_earlier", earlier=str(folder.working), path=str(fresh))
        version = stored_version(database)
        migrate(database)
        if version < 3:
            _finish_format_3(database, folder, settings)
        database.run("site/checkpoint")
    undo.adopt(folder, fresh)


def _finish_format_3(database: Database, folder: SiteFolder, settings: Settings) -> None:
    """Take the steps that need the settings or the private folder, which SQL cannot reach."""
    import polars as pl

    from riskward.warehouse.columns.layout import read_layout
    from riskward.warehouse.db.file_names import FileNames

    names = FileNames(folder.private)
    labels = [(name, names.label_of(name)) for (name,) in database.rows("loads/files")]
    schema = {"name": pl.String, "label": pl.String}
    database.run("loads/make_private", labels=pl.DataFrame(labels, schema, orient="row"))
    old = settings.digest("model", "tiers", "outcomes", "columns", "records")
    new = read_layout(database, settings).training_digest
    database.run("site/rename_training_digest", old=old, new=new)


def inspect(file: Path) -> Stored:
    """Without changing a byte of it."""
    try:
        with Database.open(None) as database:
            database.run("site/attach", path=str(file))
            return Stored(stored_version(database), database.value("runs/last_load"))
    except duckdb.Error as error:
        raise SiteError(
            f"{file} cannot be opened: {str(error).splitlines()[0]}\nClose any program that has it "
            "open. If a newer riskward wrote it, upgrade; if it is damaged, use `riskward restore`."
        ) from None
