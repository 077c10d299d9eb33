"""Which files of the inbox are whole."""

import fcntl
import re
import signal
import sys
import time
from pathlib import Path

# What browsers, copy tools and office programs call a file that is not finished, or not data.
UNFINISHED_ENDINGS = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp", "~")
NOT_DATA = ("thumbs.db", "desktop.ini")
QUIET_SECONDS = 1.0


def ready_files(inbox: Path) -> list[Path]:
    """Oldest first, so that a correction lands last. One still being copied is left for later."""
    stamps = {path: _stamp(path) for path in inbox.iterdir() if _is_data(path)}
    newest = max((modified for modified, _ in stamps.values()), default=0)
    time.sleep(min(QUIET_SECONDS, max(0, newest + QUIET_SECONDS - time.time())))
    still = [path for path, stamp in stamps.items() if path.exists() and _stamp(path) == stamp]
    return sorted(
        filter(_is_closed, still), key=lambda path: (stamps[path][0], _in_number_order(path.name))
    )


def _in_number_order(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _is_data(path: Path) -> bool:
    name = path.name.lower()
    is_unfinished = name.startswith((".", "~$")) or name.endswith(UNFINISHED_ENDINGS)
    return path.is_file() and not is_unfinished and name not in NOT_DATA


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
