"""The mail in an outbox that still has to go. `status` asks, so it reads and imports little."""

from itertools import takewhile
from pathlib import Path

TROUBLE = "X-Riskward-Trouble"


def waiting_in(outbox: Path) -> list[Path]:
    """Oldest first. Mail written while no server was set has no recipient, and only stays."""
    return [path for path in sorted(outbox.glob("*.eml")) if b"\nTo:" in b"\n" + _head(path)]


def trouble_in(outbox: Path) -> str | None:
    """Why mail is waiting, and the fix."""
    for path in reversed(waiting_in(outbox)):
        from email import message_from_bytes, policy

        if trouble := message_from_bytes(_head(path), policy=policy.SMTP)[TROUBLE]:
            return str(trouble)
    return None


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return b"".join(takewhile(lambda line: line.strip(), file))
    except FileNotFoundError:
        return b""  # It was sent just now.
