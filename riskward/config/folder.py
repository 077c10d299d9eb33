"""Where things live in a site, and who may read them."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from riskward.errors import SiteError

# The group is the analysts. Others get nothing.
SHARED_FOLDER, SHARED_FILE, SNAPSHOT_FILE = 0o750, 0o640, 0o440
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
# An export may hold names, so the group sees which files wait but cannot open them.
INBOX_FOLDER = 0o740

# What a warehouse keeps in its private folder, be that a site's or a temporary one.
WORKING, CELLS, SPILL = "working.duckdb", "cells", "working.duckdb.tmp"


@dataclass(frozen=True)
class SiteFolder:
    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "riskward.toml"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def worklists(self) -> Path:
        return self.root / "worklists"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def outbox(self) -> Path:
        return self.reports / "outbox"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def private(self) -> Path:
        return self.root / ".riskward"

    @property
    def archive(self) -> Path:
        return self.private / "archive"

    @property
    def set_aside(self) -> Path:
        return self.private / "set-aside"

    @property
    def attempt(self) -> Path:
        return self.root / ".last-attempt.json"

    @property
    def working(self) -> Path:
        return self.private / WORKING

    @property
    def cells(self) -> Path:
        return self.private / CELLS

    @property
    def spill(self) -> Path:
        return self.private / SPILL

    @property
    def backups(self) -> Path:
        return self.private / "backups"

    @property
    def logs(self) -> Path:
        return self.private / "logs"

    @property
    def restoring(self) -> Path:
        return self.private / "restoring"

    @property
    def replay(self) -> Path:
        return self.private / "replay"

    def require(self, path: Path) -> None:
        """Refuse a folder that lacks this part of a site."""
        if not path.exists():
            raise SiteError(
                f"{self.root} is not a site: it has no {path.name}.\n"
                "Go to a site's folder, pass --site DIR, or make one with `riskward init`."
            )

    def make_folders(self) -> None:
        self.root.parent.mkdir(parents=True, exist_ok=True)
        if self.root.is_dir() and not any(self.root.iterdir()):
            with suppress(PermissionError):
                self.root.chmod(self.root.stat().st_mode & ~0o777 | SHARED_FOLDER)
        for folder in (self.root, self.worklists, self.reports, self.snapshots):
            make_folder(folder, SHARED_FOLDER)
        make_folder(self.inbox, INBOX_FOLDER)
        for folder in (self.private, self.cells, self.archive, self.set_aside, self.logs):
            make_folder(folder, PRIVATE_FOLDER)


def make_folder(folder: Path, mode: int) -> None:
    """With this mode, whatever the umask. One that exists stays as its owner set it."""
    if not folder.is_dir():
        folder.mkdir(PRIVATE_FOLDER)
        share(folder, folder.stat().st_mode & ~0o777 | mode)


@contextmanager
def replacing(path: Path, mode: int = SHARED_FILE) -> Iterator[Path]:
    """A draft to write, which takes the path's place whole or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.touch(PRIVATE_FILE)
    try:
        yield draft
        flush(draft)
        share(draft, mode)
        draft.replace(path)
        flush(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def move(source: Path, destination: Path) -> None:
    """It ends private, and is never left half, even when the inbox is on another disk."""
    try:
        source.rename(destination)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with replacing(destination, PRIVATE_FILE) as draft:
            shutil.copy2(source, draft)
        source.unlink()
    if not destination.is_symlink():
        with suppress(PermissionError):
            destination.chmod(PRIVATE_FILE)


def flush(path: Path) -> None:
    """Make a file's bytes, or a folder's names, outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def share(path: Path, mode: int) -> None:
    """It takes its folder's group, so that one `chgrp` of the site holds for later files."""
    with suppress(PermissionError):
        os.chown(path, -1, path.parent.stat().st_gid)
    path.chmod(mode)
