"""Whether a site's files are sound."""

import duckdb

from riskward.errors import SiteError
from riskward.paths import SiteFolder
from riskward.warehouse.db.database import Database


def check_integrity(folder: SiteFolder) -> None:
    """Read every table, since DuckDB checks a block's sum only when it reads the block."""
    folder.require(folder.working)
    try:
        with Database.open(folder.working, read_only=True) as database:
            database.run("upkeep/read_all", tables=database.rows("site/tables"))
            digests = database.column("loads/digests")
        for digest in digests:
            (folder.cells / f"{digest}.parquet").stat()
    except (duckdb.Error, FileNotFoundError) as error:
        raise SiteError(
            f"This site is damaged: {str(error).splitlines()[0]}\n"
            "Bring back an earlier backup with `riskward restore`."
        ) from None
