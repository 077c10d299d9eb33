"""What a report says of the people whom the worklist named."""

from typing import NamedTuple

PAST_DAYS = 30
"""How far back a report counts those who left the list. Even a weekly mail then misses nobody."""


class FollowUp(NamedTuple):
    """Counts of the people in the high tier. A report hides the small ones."""

    listed: int
    overdue: int
    """Those of the listed who have waited for more than `wait_days`."""
    left_untested: int
    declined: int
    wait_days: int
