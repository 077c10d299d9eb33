"""Forwards to `Outbox`."""

from pathlib import Path

from riskward.reports.mail.outbox import Outbox


def waiting_in(outbox: Path) -> list[Path]:
    """Return the mail that is due."""
    return Outbox(outbox).waiting()


def trouble_in(outbox: Path) -> str | None:
    """Return why mail is waiting."""
    return Outbox(outbox).trouble()
