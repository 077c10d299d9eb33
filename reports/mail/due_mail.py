"""The mail in an outbox that still has to go. `status` asks, so it reads and imports little."""

from pathlib import Path

TROUBLE = "X-Riskward-Trouble"
LONGEST_HEAD = 1 << 16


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
            return file.read(LONGEST_HEAD).partition(b"\r\n\r\n")[0]
    except FileNotFoundError:
        return b""  # It was sent just now.
