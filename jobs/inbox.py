"""Which files of the inbox are whole."""

import fcntl
import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

# What browsers, copy tools and office programs call a file that is not finished, or not data.
UNFINISHED_ENDINGS = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp", "~")
NOT_DATA = (
    "thumbs.db",
    "desktop.ini",
    "__macosx",
    "@eadir",
    "#recycle",
    "#snapshot",
    "$recycle.bin",
    "lost+found",
)
QUIET_SECONDS = 1.0


def ready_files(inbox: Path) -> list[Path]:
    """Oldest first, so that a correction lands last. One still being copied is left for later."""
    stamps = {path: _stamp(path) for path in _under(inbox) if path.is_file()}
    newest = max((modified for modified, _ in stamps.values()), default=0)
    time.sleep(min(QUIET_SECONDS, max(0, newest + QUIET_SECONDS - time.time())))
    still = [path for path, stamp in stamps.items() if path.exists() and _stamp(path) == stamp]
    return sorted(
        filter(_is_closed, still), key=lambda path: (stamps[path][0], _in_number_order(str(path)))
    )


def barred_folders(inbox: Path) -> list[Path]:
    """Those whose files could not be seen, or not be moved once they are loaded."""
    paths = _under(inbox) if inbox.is_dir() else []
    return [path for path in paths if path.is_dir() and not _may_enter(path)]


def _under(folder: Path) -> Iterator[Path]:
    for path in filter(_is_data, folder.iterdir()):
        yield path
        if path.is_dir() and _may_enter(path):
            yield from _under(path)


def _may_enter(folder: Path) -> bool:
    """A link may lead in a circle, or to files that are not the site's to take away."""
    return not folder.is_symlink() and os.access(folder, os.R_OK | os.W_OK | os.X_OK)


def _in_number_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _is_data(path: Path) -> bool:
    name = path.name.lower()
    is_unfinished = name.startswith((".", "~$")) or name.endswith(UNFINISHED_ENDINGS)
    return not is_unfinished and name not in NOT_DATA


def _stamp(path: Path) -> tuple[float, int]:
    status = path.stat()
    return status.st_mtime, status.st_size


def _is_closed(path: Path) -> bool:
    """Linux refuses a read lease on a file that is open for writing, as in a stalled copy."""
    if sys.platform != "linux":
        return True
    try:
        with path.open("rb") as file:
            # A writer that came now would otherwise end this process with SIGIO.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        # Leases are only for a file's owner, and not on every file system.
        return not isinstance(error, BlockingIOError)
    return True
