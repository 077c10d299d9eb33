"""A command's changes count only once it publishes. Until then, a copy can undo them all.

One transaction could not do this: DuckDB has no savepoints, so one bad file would end the night.
"""

import shutil
from pathlib import Path

from riskward.paths import PRIVATE_FILE, SiteFolder, flush, replacing


def begin(folder: SiteFolder) -> None:
    """Copy the working database, so that what follows can be undone."""
    with replacing(folder.undo, PRIVATE_FILE) as draft:
        shutil.copyfile(folder.working, draft)


def commit(folder: SiteFolder) -> None:
    """Delete the copy. Call it after a checkpoint."""
    folder.undo.unlink(missing_ok=True)
    flush(folder.private)


def roll_back(folder: SiteFolder) -> None:
    """Put the copy in place of the working database. This needs no free space."""
    if folder.undo.exists():
        adopt(folder, folder.undo)


def adopt(folder: SiteFolder, database: Path) -> None:
    """Make this file the working database, which must be closed."""
    # The log of the old file would be applied to the new one.
    folder.working.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    database.chmod(PRIVATE_FILE)
    database.replace(folder.working)
    flush(folder.private)


def committed(folder: SiteFolder) -> Path:
    """Return the file that holds the last committed state."""
    return folder.undo if folder.undo.exists() else folder.working
