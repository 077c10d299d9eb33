"""The note of the latest try at a night, which `status` reads."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime

from riskward.config.folder import SiteFolder, replacing
from riskward.records.run import Attempt

# One block, always overwritten in place, so that a full disk can still be noted.
NOTE_BYTES = 4096
LONGEST_ERROR = 600


def note_attempt(folder: SiteFolder, attempt: Attempt) -> None:
    facts = attempt._replace(error=attempt.error and attempt.error[:LONGEST_ERROR])._asdict()
    note = json.dumps(facts, default=str).ljust(NOTE_BYTES).encode()
    if not folder.attempt.exists():
        with replacing(folder.attempt) as draft:
            draft.write_bytes(note)
    with folder.attempt.open("r+b", buffering=0) as file:
        file.write(note)
        os.fsync(file.fileno())


@contextmanager
def under_way(folder: SiteFolder, attempt: Attempt) -> Iterator[None]:
    """The note is locked meanwhile. One that says `running` and is not locked was interrupted."""
    note_attempt(folder, attempt)
    with folder.attempt.open("r+b") as file:
        # A reader must never hold up a night.
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
        note_attempt(folder, attempt._replace(state="finished"))


def last_attempt(folder: SiteFolder) -> Attempt | None:
    try:
        with folder.attempt.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                is_alive = False
            except BlockingIOError:
                is_alive = True
            facts = json.load(file)
    except (FileNotFoundError, json.JSONDecodeError):
        return None
    attempt = Attempt(**facts)._replace(
        night=date.fromisoformat(facts["night"]),
        started_at=datetime.fromisoformat(facts["started_at"]),
    )
    is_dead = attempt.state == "running" and not is_alive
    return attempt._replace(state="interrupted") if is_dead else attempt
