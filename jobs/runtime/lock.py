"""One command at a time changes a site. A lock ends with its process, so none goes stale."""

import fcntl
import os
import pwd
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from riskward.errors import BusyError
from riskward.paths import PRIVATE_FILE, SiteFolder


@contextmanager
def holding_lock(
    folder: SiteFolder, holder: str, *, name: str = "lock", wait: bool = False
) -> Iterator[None]:
    """Hold one of the site's locks. A command that is refused meanwhile is told the `holder`."""
    lock = os.open(folder.private / name, os.O_RDWR | os.O_CREAT, PRIVATE_FILE)
    note = folder.private / f"{name}.holder"
    try:
        fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        who = "another command"
        with suppress(OSError):
            who = str(note.readlink())
        raise BusyError(f"This site is locked by {who}. Try again when that ends.") from None
    try:
        # A link's text is written in one step, and a full disk may still have room for it.
        with suppress(OSError):
            note.unlink(missing_ok=True)
            since = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
            note.symlink_to(f"{holder} (process {os.getpid()} of {_user()}, since {since})")
        yield
    finally:
        note.unlink(missing_ok=True)
        _hand_back(folder)
        os.close(lock)


def locked_for(folder: SiteFolder) -> timedelta:
    """Return how long the holder of the site's lock has had it, or zero if that is not known."""
    try:
        return timedelta(seconds=time.time() - (folder.private / "lock.holder").lstat().st_mtime)
    except OSError:
        return timedelta(0)


def _user() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return f"user {os.geteuid()}"


def _hand_back(folder: SiteFolder) -> None:
    """Give root's files to the site's owner, whose next night would fail after a `sudo`."""
    owner = folder.private.stat().st_uid
    if os.geteuid() != 0 or owner == 0:
        return
    with suppress(OSError):
        for ours in (folder.settings, folder.attempt, folder.warehouse):
            if ours.exists():
                os.chown(ours, owner, -1, follow_symlinks=False)
        shared = (folder.inbox, folder.snapshots, folder.reports, folder.worklists)
        for top in (folder.private, *shared):
            for _, folders, files, descriptor in os.fwalk(top):
                for name in (*folders, *files):
                    if os.lstat(name, dir_fd=descriptor).st_uid == 0:
                        os.chown(name, owner, -1, dir_fd=descriptor, follow_symlinks=False)
