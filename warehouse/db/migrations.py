"""The format of the working database. `sql/schema/N` takes it from version N - 1 to N."""

from pathlib import Path

import duckdb

from riskward.errors import SiteError
from riskward.sql import FOLDER, templates_in
from riskward.warehouse.db.database import Database


def latest_version() -> int:
    """Return the format that this release writes."""
    return max(int(step.name) for step in (FOLDER / "schema").iterdir())


def stored_version(database: Database) -> int:
    """Return a database's format, or 0 if it is new. One from a newer release is refused."""
    version: int = database.state("format_version") if database.value("site/has_tables") else 0
    if version > latest_version():
        raise SiteError(
            f"This site has format {version}, and this riskward knows only {latest_version()}. "
            "Upgrade riskward. The site was not changed."
        )
    return version


def migrate(database: Database) -> None:
    """Bring a database to the latest format, in one transaction."""
    with database.transaction():
        for version in range(stored_version(database) + 1, latest_version() + 1):
            for template in templates_in(f"schema/{version}"):
                database.run(template)
            database.run("site/set", name="format_version", value=version)


def inspect(file: Path) -> tuple[int, int]:
    """Return a database file's format and the id of its last load, without changing it."""
    try:
        with Database.open(None) as database:
            database.run("site/attach", path=str(file))
            return stored_version(database), database.value("runs/last_load")
    except duckdb.Error as error:
        raise SiteError(
            f"{file} cannot be opened: {str(error).splitlines()[0]}\nClose any program that has it "
            "open. If a newer riskward wrote it, upgrade; if it is damaged, use `riskward restore`."
        ) from None
