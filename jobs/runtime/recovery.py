"""Restoring the last published state, after a command that failed or was killed."""

import filecmp
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from riskward.paths import SiteFolder, move
from riskward.warehouse.db import undo
from riskward.warehouse.db.migrations import inspect


def recover(folder: SiteFolder) -> int:
    """Undo whatever was not published, and return the site's format, or 0 if it has none.

    It needs no free space, and may itself be killed. A site from a newer release is refused.
    """
    if not undo.committed(folder).exists():
        return 0
    version, last_load = inspect(undo.committed(folder))
    undo.roll_back(folder)
    private = (folder.private, folder.cells, folder.archive, folder.set_aside, folder.backups)
    for place in (*private, folder.snapshots, folder.worklists, folder.reports, folder.outbox):
        for draft in [*place.glob(".*.draft"), *place.glob(".*.draft.wal")]:
            draft.unlink()
    for leftover in (folder.restoring, folder.spill):
        shutil.rmtree(leftover, ignore_errors=True)
    for load_id, name, path in originals_in(folder.archive, folder.set_aside):
        if load_id > last_load:
            _put_back(path, folder.inbox / name)
    return version


def originals_in(*places: Path) -> Iterator[tuple[int, str, Path]]:
    """Yield each file that was taken from the inbox: its load's id, its own name and its path."""
    for place in places:
        for path in sorted(place.glob("*")):
            if parts := re.fullmatch(r"(\d+)-(.+)", path.name, re.DOTALL):
                yield int(parts[1]), parts[2], path


def _put_back(path: Path, destination: Path) -> None:
    """Return a file to the inbox, under another name if a later export has taken its own."""
    if destination.exists() and not filecmp.cmp(path, destination, shallow=False):
        _put_back(path, destination.with_name(f"earlier-{destination.name}"))
    else:
        move(path, destination)
