"""A command's changes count only once it publishes. Until then, a copy can undo them all.

One transaction could not do this: DuckDB has no savepoints, so one bad file would end the night.
"""

import shutil
from pathlib import Path

from riskward.config.folder import PRIVATE_FILE, SiteFolder, flush, replacing


def begin(folder: SiteFolder) -> None:
    with replacing(_copy(folder), PRIVATE_FILE) as draft:
        shutil.copyfile(folder.working, draft)


def commit(folder: SiteFolder) -> None:
    _copy(folder).unlink(missing_ok=True)
    flush(folder.private)


def roll_back(folder: SiteFolder) -> bool:
    """Needs no free space. Returns whether there was anything to undo."""
    if not _copy(folder).exists():
        return False
    adopt(folder, _copy(folder))
    return True


def adopt(folder: SiteFolder, database: Path) -> None:
    """Make this file the working database, which must be closed."""
    # The log of the old file would be applied to the new one.
    folder.working.with_suffix(".duckdb.wal").unlink(missing_ok=True)
    database.chmod(PRIVATE_FILE)
    database.replace(folder.working)
    flush(folder.private)


def committed(folder: SiteFolder) -> Path:
    """The file that holds the last whole state."""
    return _copy(folder) if _copy(folder).exists() else folder.working


def _copy(folder: SiteFolder) -> Path:
    return folder.private / "undo.duckdb"
