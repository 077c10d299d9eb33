"""Publishing: a read-only copy of the working database, behind a link that is swapped whole.

Any open connection blocks a writer in another process, so analysts never open the working file.
"""

import shutil
from datetime import date
from pathlib import Path

from riskward.config.folder import SNAPSHOT_FILE, SiteFolder, replacing
from riskward.warehouse.working import Warehouse

SNAPSHOTS_KEPT = 3


def publish_snapshot(warehouse: Warehouse, folder: SiteFolder, today: date) -> None:
    warehouse.database.run("site/checkpoint")
    earlier = sorted(folder.snapshots.glob("[0-9]*.duckdb"), key=_number)
    # Always a new name: a stale log beside a reused one could be applied to it.
    snapshot = folder.snapshots / f"{today}-{_number(earlier[-1]) + 1 if earlier else 1}.duckdb"
    with replacing(snapshot, SNAPSHOT_FILE) as draft:
        shutil.copyfile(warehouse.file, draft)
    link = folder.root / ".warehouse.link"
    link.unlink(missing_ok=True)
    link.symlink_to(snapshot.relative_to(folder.root))
    link.replace(folder.warehouse)
    for old in [*earlier, snapshot][:-SNAPSHOTS_KEPT]:
        old.unlink()


def _number(snapshot: Path) -> int:
    return int(snapshot.stem.rpartition("-")[2])
