"""The site's latest night, and whether its files are sound."""

from datetime import date

import duckdb

from riskward.errors import SiteError
from riskward.paths import SiteFolder
from riskward.warehouse.db.database import Database
from riskward.warehouse.working import Warehouse


def latest_night(warehouse: Warehouse) -> date:
    """Return the day that the warehouse takes for today."""
    night: date = warehouse.database.value("upkeep/today")
    return night


def check_integrity(folder: SiteFolder) -> None:
    """Read every table, since DuckDB checks a block's sum only when it reads the block."""
    folder.require(folder.working)
    try:
        with Database.open(folder.working, read_only=True) as database:
            database.run("upkeep/read_all", tables=database.rows("site/tables"))
            digests = database.rows("loads/digests")
        for (digest,) in digests:
            (folder.cells / f"{digest}.parquet").stat()
    except (duckdb.Error, FileNotFoundError) as error:
        raise SiteError(
            f"This site is damaged: {str(error).splitlines()[0]}\n"
            "Bring back an earlier backup with `riskward restore`."
        ) from None
