"""Reasons for a night not to start, each with words of its own in the FAILED mail."""

from riskward.errors import SiteError


class ClockBehindError(SiteError):
    """The machine's clock shows a day before the site's latest nights."""


class StuckLockError(SiteError):
    """Another command has held the site's lock for longer than a night may take."""
