"""Where things live in a site, and who may read them."""

import errno
import fcntl
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from riskward.errors import SiteError

# The group is the analysts. Others get nothing.
SHARED_FOLDER, SHARED_FILE, SNAPSHOT_FILE = 0o750, 0o640, 0o440
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
# DuckDB takes `?` for the start of a URL's query and `\` for `/`, and needs a path in UTF-8.
UNUSABLE_IN_PATH = re.compile(r"[?\\\ud800-\udfff]")

# What a warehouse keeps in its private folder, be that a site's or a temporary one.
WORKING, CELLS, SPILL = "working.duckdb", "cells", "working.duckdb.tmp"


class SiteFolder:
    """The paths of everything in a site's folder."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = root / "riskward.toml"
        self.inbox = root / "inbox"
        self.warehouse = root / "warehouse.duckdb"  # A link to the newest snapshot.
        self.snapshots = root / "snapshots"
        self.worklists = root / "worklists"
        self.reports = root / "reports"
        self.outbox = self.reports / "outbox"
        self.attempt = root / ".last-attempt.json"
        # Only the site's owner can read the rest.
        self.private = private = root / ".riskward"
        self.working = private / WORKING
        self.undo = private / "undo.duckdb"  # A copy of it, until a command publishes.
        self.cells = private / CELLS  # The text of each loaded file.
        self.spill = private / SPILL
        self.archive = private / "archive"
        self.set_aside = private / "set-aside"
        self.backups = private / "backups"
        self.logs = private / "logs"
        self.tries = private / "tries.json"  # The scheduler's count of its tries at a night.
        self.restoring = private / "restoring"
        self.replay = private / "replay"

    def require(self, path: Path) -> None:
        """Refuse a folder that lacks this part of a site."""
        if not path.exists():
            raise SiteError(
                f"{self.root} is not a site: it has no {path.name}.\n"
                "Go to a site's folder, pass --site DIR, or make one with `riskward init`."
            )

    def check_path(self) -> None:
        """Refuse a site whose path DuckDB cannot write to."""
        for path in (self.root, self.root.resolve()):
            if UNUSABLE_IN_PATH.search(str(path)):
                raise SiteError(
                    f"DuckDB cannot keep a database in {os.fsencode(path).decode(errors='replace')}"
                    ": the path holds a ?, a \\ or text that is not UTF-8. "
                    "Rename that folder, or choose another."
                )

    def make_folders(self) -> None:
        """Create the folders that the site lacks, and close the inbox to the group."""
        self.check_path()
        self.root.parent.mkdir(parents=True, exist_ok=True)
        if self.root.is_dir() and not any(self.root.iterdir()):
            with suppress(PermissionError):
                self.root.chmod(self.root.stat().st_mode & ~0o777 | SHARED_FOLDER)
        for folder in (self.root, self.worklists, self.reports, self.snapshots):
            make_folder(folder, SHARED_FOLDER)
        self._make_inbox()
        for folder in (self.private, self.cells, self.archive, self.set_aside, self.logs):
            make_folder(folder, PRIVATE_FOLDER)

    def _make_inbox(self) -> None:
        """Create the inbox. A file's name may be a patient's, so only writers may list it."""
        if os.path.lexists(self.inbox) and not self.inbox.is_dir():
            raise SiteError(
                f"{self.inbox} is not a folder, or is a link that leads nowhere. "
                "Mount its disk again, or delete it so that riskward makes a new one."
            )
        make_folder(self.inbox, PRIVATE_FOLDER)
        mode = self.inbox.stat().st_mode
        if mode & stat.S_IRGRP and not mode & stat.S_IWGRP:
            # A share that is mounted here may have another owner, or no modes.
            with suppress(OSError):
                self.inbox.chmod(mode & ~stat.S_IRWXG)


def make_folder(folder: Path, mode: int) -> None:
    """Create a folder with this mode, whatever the umask. One that exists stays as it is."""
    if not folder.is_dir():
        folder.mkdir(PRIVATE_FOLDER)
        share(folder, folder.stat().st_mode & ~0o777 | mode)


@contextmanager
def replacing(path: Path, mode: int = SHARED_FILE) -> Iterator[Path]:
    """Yield a draft to write, which then takes the path's place whole or not at all."""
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
    """Move a file and make it private. It is never left half copied, even across disks."""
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
        if hasattr(fcntl, "F_FULLFSYNC"):
            # On macOS only this empties the drive's own cache. Network disks refuse it.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def share(path: Path, mode: int) -> None:
    """Set a mode, and the folder's group, so that one `chgrp` of the site covers later files."""
    with suppress(PermissionError):
        os.chown(path, -1, path.parent.stat().st_gid)
    path.chmod(mode)
