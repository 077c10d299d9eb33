"""Upgrading a stored site to the format of this release."""

import polars as pl

from riskward.config.settings import Settings
from riskward.paths import SiteFolder
from riskward.warehouse.columns.layout import read_layout
from riskward.warehouse.db import undo
from riskward.warehouse.db.database import Database
from riskward.warehouse.db.file_names import FileNames
from riskward.warehouse.db.migrations import migrate, stored_version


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
    names = FileNames(folder.private)
    labels = [(name, names.label_of(name)) for name in database.column("loads/files")]
    schema = {"name": pl.String, "label": pl.String}
    database.run("loads/make_private", labels=pl.DataFrame(labels, schema, orient="row"))
    old = settings.digest("model", "tiers", "outcomes", "columns", "records")
    new = read_layout(database, settings).training_digest
    database.run("site/rename_training_digest", old=old, new=new)
