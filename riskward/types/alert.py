"""Something that a person should know about, in a form that any language can put into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

Severity = Literal["watch", "action"]

SAME_CAUSE_DAYS = 14
"""Changes that begin this close together are taken to have one cause."""
LASTING_DAYS = 14
"""A change in the results counts once it has lasted this long. Every night brings another
stretch of a few days, and one of so many would stand out by chance."""
RECENT_DAYS = 91
"""How long a change is news. Steps closer together than this are one episode."""


@dataclass(frozen=True)
class Alert:
    """One thing to tell. Its kind, outcome, subject and branch identify it."""

    kind: str
    severity: Severity
    cause: str
    """Its entry in the message catalogue, which says what happened and what to do."""
    outcome: str | None = None
    subject: str | None = None
    """The feature or the file that it is about."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """The figures and names that its message quotes. Never an id or a cell's value."""

    @property
    def branch(self) -> str | None:
        """Return the branch that it is about, or None if it is about the whole site."""
        return self.facts.get("branch")


@dataclass(frozen=True)
class Episode:
    """An alert over the nights that it lasts. Its severity is the highest that it reached."""

    alert_id: int | None
    alert: Alert
    severity_now: Severity
    raised_on: date
    first_seen_on: date
    cleared_on: date | None = None
    acknowledged_on: date | None = None
    acknowledgement: str | None = None

    @property
    def state(self) -> str:
        """Return `open`, `acknowledged` or `cleared`."""
        return "cleared" if self.cleared_on else "acknowledged" if self.acknowledged_on else "open"
