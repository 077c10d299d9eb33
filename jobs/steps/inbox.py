"""Which files of the inbox are whole, and which have to wait."""

import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from glob import glob
from pathlib import Path
from typing import NamedTuple

# What browsers and copy tools call a file that is not finished.
UNFINISHED_ENDINGS = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp")
# What desktops and file servers leave in a shared folder.
NOT_DATA = ("thumbs.db", "desktop.ini", "__macosx", "@eadir")
SYSTEM_FOLDERS = ("#recycle", "#snapshot", "$recycle.bin", "lost+found")
# How long a file must have stayed as it is. A writer that is another user, or on another machine,
# cannot be seen to have the file open, and so is given longer to go on.
QUIET_SECONDS, UNSEEN_QUIET_SECONDS = 1.0, 30.0


class WaitingFile(NamedTuple):
    """A file that is left in the inbox, without its name."""

    inode: int
    stalled_seconds: float
    """How long it has been unchanged if it cannot be loaded as it is, or else zero."""


def ready_files(inbox: Path) -> list[Path]:
    """Return the whole files, oldest first so that a correction lands last.

    It waits for a file that has only just been written, and leaves one that changes meanwhile.
    """
    before = {path: status for path, status in _files(inbox) if _is_finished(inbox, path, status)}
    if not before:
        return []
    time.sleep(max(_still_to_wait(inbox, path, status) for path, status in before.items()))
    being_written = _open_for_writing()
    ready = [
        path
        for path, status in _files(inbox)
        if path in before
        and (status.st_mtime, status.st_size) == (before[path].st_mtime, before[path].st_size)
        and path.resolve() not in being_written
    ]
    return sorted(ready, key=lambda path: (before[path].st_mtime, _in_number_order(str(path))))


def waiting_files(inbox: Path) -> list[WaitingFile]:
    """Return the files that are in the inbox, whether or not they are finished."""
    files = list(_files(inbox))
    being_written = _open_for_writing() if files else set()
    return [
        WaitingFile(status.st_ino, 0 if is_ready else time.time() - status.st_mtime)
        for path, status in files
        for is_ready in [_is_finished(inbox, path, status) and path.resolve() not in being_written]
    ]


def barred_folders(inbox: Path) -> list[Path]:
    """Return the folders whose files could not be seen, or not be moved once they are loaded."""
    paths = _under(inbox) if inbox.is_dir() else []
    return [path for path in paths if os.path.isdir(path) and not _may_enter(path)]  # noqa: PTH112


def _files(inbox: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Yield all but folders. A link that leads nowhere stands for itself."""
    for path in _under(inbox):
        # Its writer may rename it at any moment.
        with suppress(FileNotFoundError):
            status = path.stat() if os.access(path, os.F_OK) else path.lstat()
            if not stat.S_ISDIR(status.st_mode):
                yield path, status


def _under(folder: Path) -> Iterator[Path]:
    for path in filter(_is_data, folder.iterdir()):
        yield path
        if _may_enter(path):
            yield from _under(path)


def _may_enter(path: Path) -> bool:
    """Return whether it is a usable folder. A link may lead in a circle, or to others' files."""
    return not path.is_symlink() and path.is_dir() and os.access(path, os.R_OK | os.W_OK | os.X_OK)


def _in_number_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _is_data(path: Path) -> bool:
    name = path.name.lower()
    return not (
        name.startswith((".", "~$")) or name.endswith("~") or name in NOT_DATA + SYSTEM_FOLDERS
    )


def _is_finished(inbox: Path, path: Path, status: os.stat_result) -> bool:
    """Tell whether it is a readable file, and neither it nor its folder is named as unfinished."""
    names = path.relative_to(inbox).parts
    is_unfinished = any(name.lower().endswith(UNFINISHED_ENDINGS) for name in names)
    return not is_unfinished and stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK)


def _still_to_wait(inbox: Path, path: Path, status: os.stat_result) -> float:
    is_own = (
        status.st_uid == os.geteuid() and path.parent.stat().st_dev == inbox.parent.stat().st_dev
    )
    quiet = QUIET_SECONDS if is_own else UNSEEN_QUIET_SECONDS
    return min(quiet, max(0, status.st_mtime + quiet - time.time()))


def _open_for_writing() -> set[Path]:
    """Return the files that this user's programs are writing. Only Linux lists them."""
    paths = set()
    # Unlike `Path.glob`, this one passes over a process that ends meanwhile.
    for descriptor in map(Path, glob("/proc/[0-9]*/fd/*")):  # noqa: PTH207
        with suppress(OSError):
            if descriptor.lstat().st_mode & stat.S_IWUSR:
                paths.add(descriptor.readlink())
    return paths
