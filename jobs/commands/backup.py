"""`backup`, and `restore` into a new folder or in place of the site that is there."""

import os
import shutil
from pathlib import Path

from riskward.config.settings import read_settings
from riskward.errors import InputError, SiteError
from riskward.jobs.backup_files import back_up, back_up_first, back_up_in_site, verified
from riskward.jobs.erasure.originals import COPY, NAMELESS
from riskward.jobs.runtime.lock import holding_lock
from riskward.jobs.runtime.open_site import explaining_a_full_disk, locked
from riskward.jobs.runtime.recovery import originals_in, recover
from riskward.jobs.session import changing_site
from riskward.jobs.steps.publish import publish
from riskward.paths import (
    PRIVATE_FILE,
    SHARED_FILE,
    SHARED_FOLDER,
    SiteFolder,
    flush,
    make_folder,
    move,
    share,
)
from riskward.warehouse.db import undo
from riskward.warehouse.db.database import Database
from riskward.warehouse.db.file_names import FILE_NAMES
from riskward.warehouse.db.migrations import inspect
from riskward.warehouse.erasure.forgotten import Forgotten, People
from riskward.warehouse.upkeep.integrity import check_integrity

SHARED = ("reports", "outbox")


def check_and_back_up(folder: SiteFolder, destination: Path | None) -> Path:
    """Back up a site that could be restored. A damaged one would push the good backups out."""
    with locked(folder, "`riskward backup`", wait=True):
        kept = read_settings(folder.settings).retention.backups
        check_integrity(folder)
        return back_up(folder, destination) if destination else back_up_in_site(folder, kept)


def restore(folder: SiteFolder, backup: Path, *, replace: bool) -> Path | None:
    """Restore a site, and return the backup of what was replaced. It can be run again if killed."""
    was_site = folder.settings.exists() or folder.working.exists()
    if was_site and not replace:
        raise SiteError(
            f"{folder.root} already holds a site. Restore into another folder with --site DIR, or "
            "pass --replace."
        )
    unpacked = SiteFolder(folder.restoring)
    with verified(backup) as (archive, files), explaining_a_full_disk():
        folder.make_folders()
        with holding_lock(folder, "`riskward restore`"):
            shutil.rmtree(unpacked.root, ignore_errors=True)
            try:
                for name, member in files.items():
                    path = unpacked.root / (member.path or name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(name) as source, path.open("wb") as target:
                        shutil.copyfileobj(source, target)
                    os.utime(path, (member.modified, member.modified))
                _check(unpacked, backup)
                undo.roll_back(folder)
                # It may well be damaged, and is kept as it is.
                replaced = back_up_first(folder) if was_site else None
                _move_in(unpacked, folder)
            finally:
                shutil.rmtree(unpacked.root, ignore_errors=True)
            # Files that were loaded after the backup go back to the inbox.
            with changing_site(folder, recover(folder)) as site:
                publish(site, site.warehouse.database.state("today"))
    return replaced


def _check(unpacked: SiteFolder, backup: Path) -> None:
    if not unpacked.working.exists():
        raise InputError(f"{backup} holds no database. Use another backup.")
    if unpacked.working.with_suffix(".duckdb.wal").exists():
        with Database.open(unpacked.working) as database:
            database.run("site/checkpoint")
    inspect(unpacked.working)
    read_settings(unpacked.settings)


def _move_in(unpacked: SiteFolder, folder: SiteFolder) -> None:
    # Whoever was forgotten since the backup stays forgotten.
    forgotten, then = Forgotten(folder.private), Forgotten(unpacked.private)
    if forgotten or then.being_erased():
        forgotten.begin_erasure(then.being_erased() or People())
    forgotten.merge(then)
    make_folder(folder.outbox, SHARED_FOLDER)
    # The backup's copy of a load's file stands for one that an erasure has since renamed.
    restored = {load for load, *_ in originals_in(unpacked.archive, unpacked.set_aside)}
    for load, name, path in originals_in(folder.archive, folder.set_aside):
        if load in restored and Path(name).stem in (NAMELESS, COPY):
            path.unlink()
    for place in ("cells", "archive", "set_aside", "inbox", "reports", "outbox"):
        source = getattr(unpacked, place)
        for path in source.rglob("*") if place == "inbox" else source.glob("*"):
            destination = getattr(folder, place) / path.relative_to(source)
            if path.is_file() and not (place == "inbox" and destination.exists()):
                destination.parent.mkdir(parents=True, exist_ok=True)
                _put(path, destination, SHARED_FILE if place in SHARED else PRIVATE_FILE)
    # The labels in the restored database are those of the backup's list.
    if (unpacked.private / FILE_NAMES).exists():
        _put(unpacked.private / FILE_NAMES, folder.private / FILE_NAMES, PRIVATE_FILE)
    else:
        (folder.private / FILE_NAMES).unlink(missing_ok=True)
    flush(unpacked.working)
    undo.adopt(folder, unpacked.working)
    _put(unpacked.settings, folder.settings, SHARED_FILE)
    folder.attempt.unlink(missing_ok=True)


def _put(path: Path, destination: Path, mode: int) -> None:
    flush(path)
    move(path, destination)
    share(destination, mode)
