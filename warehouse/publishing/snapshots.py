"""Publishing: a read-only copy of the working database, behind a link that is swapped whole.

Any open connection blocks a writer in another process, so analysts never open the working file.
"""

import shutil
from datetime import date
from pathlib import Path

from riskward.paths import PRIVATE_FILE, SNAPSHOT_FILE, SiteFolder, flush, replacing
from riskward.warehouse.db import undo
from riskward.warehouse.working import Warehouse


def save_working_file(warehouse: Warehouse, folder: SiteFolder) -> None:
    """Bring the working file up to date, with nothing in it that must not be published."""
    [(has_erased, first, is_bloated)] = warehouse.database.rows("upkeep/rewrite_due")
    if has_erased or is_bloated:
        _rewrite(warehouse, folder, _next_number(folder, first) if has_erased else first)
    warehouse.checkpoint()
    folder.working.chmod(PRIVATE_FILE)


def publish_snapshot(warehouse: Warehouse, folder: SiteFolder, today: date) -> None:
    """Copy the working database to a dated snapshot, and point `warehouse.duckdb` at it."""
    earlier, first = _snapshots(folder), warehouse.database.state("first_snapshot")
    number = max(first, _next_number(folder, 0))
    snapshot = folder.snapshots / f"{today}-{number}.duckdb"
    with replacing(snapshot, SNAPSHOT_FILE) as draft:
        shutil.copyfile(folder.working, draft)
        flush(draft)
        undo.commit(folder)
    _link(folder, snapshot)
    kept = [*earlier, snapshot][-warehouse.settings.retention.snapshots :]
    for old in earlier:
        if old not in kept or _number(old) < first:
            _log_of(old).unlink(missing_ok=True)
            old.unlink()


def _rewrite(warehouse: Warehouse, folder: SiteFolder, first_snapshot: int) -> None:
    """Rewrite the working file without its free space, where deleted values would be published."""
    database, fresh = warehouse.database, folder.private / ".rewritten.draft"
    database.run("upkeep/rewrite", path=str(fresh), first_snapshot=first_snapshot)
    undo.adopt(folder, fresh)
    database.run("site/attach_working", path=str(folder.working), name="working")


def _snapshots(folder: SiteFolder) -> list[Path]:
    return sorted(folder.snapshots.glob("????-??-??-*[0-9].duckdb"), key=_number)


def _next_number(folder: SiteFolder, first: int) -> int:
    """Return an unused number, since a stale log beside a reused name could be applied to it."""
    return max([first, *map(_number, _snapshots(folder))]) + 1


def _link(folder: SiteFolder, snapshot: Path) -> None:
    link = folder.root / ".warehouse.link"
    link.unlink(missing_ok=True)
    link.symlink_to(snapshot.relative_to(folder.root))
    _log_of(folder.warehouse).unlink(missing_ok=True)
    link.replace(folder.warehouse)
    flush(folder.root)


def _log_of(database: Path) -> Path:
    """Return the write-ahead log that an administrator leaves by opening the file for writing."""
    return database.with_suffix(".duckdb.wal")


def _number(snapshot: Path) -> int:
    return int(snapshot.stem.rpartition("-")[2])
