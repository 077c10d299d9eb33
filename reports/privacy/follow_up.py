"""The counts of follow-up, made fit to leave the site."""

from riskward.reports.privacy.small_counts import SMALLEST_SHOWN, is_small, masked, rounded
from riskward.types.follow_up import FollowUp


def screen_follow_up(counts: FollowUp) -> FollowUp:
    """Round those who left. If only a few of the listed are not overdue, count all as overdue."""
    is_nearly_all = counts.overdue >= SMALLEST_SHOWN and is_small(counts.listed - counts.overdue)
    return counts._replace(
        listed=masked(counts.listed),
        overdue=masked(counts.listed if is_nearly_all else counts.overdue),
        left_untested=rounded(counts.left_untested),
        declined=rounded(counts.declined),
    )
