"""The note of the latest try at a night, which `status` reads."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from io import FileIO

from riskward.paths import SiteFolder, replacing
from riskward.types.run import Attempt

# One block, always overwritten in place, so that a full disk can still be noted.
NOTE_BYTES = 4096
MAX_ERROR_LENGTH = 600


def note_attempt(folder: SiteFolder, attempt: Attempt) -> None:
    """Write how a try ended."""
    with _open_note(folder) as note:
        _write(note, attempt)


@contextmanager
def under_way(folder: SiteFolder, attempt: Attempt) -> Iterator[None]:
    """Keep the note locked during a try. One that says `running` unlocked was interrupted."""
    # One descriptor does it all: on SMB a lock shuts out every other, even of this process.
    with _open_note(folder) as note:
        # A reader must never hold up a night.
        with suppress(BlockingIOError):
            fcntl.flock(note, fcntl.LOCK_EX | fcntl.LOCK_NB)
        _write(note, attempt)
        yield
        _write(note, attempt._replace(state="finished"))


def last_attempt(folder: SiteFolder) -> Attempt | None:
    """Return the latest try, or None if there is no note that can be read."""
    try:
        with folder.attempt.open("rb") as note:
            try:
                fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                try:
                    return _parse(note.read())
                except PermissionError:  # The same rule of SMB.
                    started_at = datetime.fromtimestamp(folder.attempt.stat().st_mtime, UTC)
                    return Attempt(started_at.astimezone().date(), started_at, scheduled=False)
            attempt = _parse(note.read())
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None
    return attempt._replace(state="interrupted") if attempt.state == "running" else attempt


def _open_note(folder: SiteFolder) -> FileIO:
    if not folder.attempt.exists():
        with replacing(folder.attempt) as draft:
            draft.write_bytes(b" " * NOTE_BYTES)
    return folder.attempt.open("r+b", buffering=0)


def _write(note: FileIO, attempt: Attempt) -> None:
    facts = attempt._replace(error=attempt.error and attempt.error[:MAX_ERROR_LENGTH])._asdict()
    note.seek(0)
    note.write(json.dumps(facts, default=str).ljust(NOTE_BYTES).encode())
    note.truncate()
    os.fsync(note.fileno())


def _parse(text: bytes) -> Attempt:
    facts = json.loads(text)
    return Attempt(**facts)._replace(
        night=date.fromisoformat(facts["night"]),
        started_at=datetime.fromisoformat(facts["started_at"]),
    )
