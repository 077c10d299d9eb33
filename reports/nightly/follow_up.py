"""What a report says of the people who wait too long, or who left the list untested."""

from riskward.reports.i18n.translator import Translator
from riskward.reports.privacy.small_counts import is_small
from riskward.types.follow_up import PAST_DAYS, FollowUp


def follow_up_in_words(counts: FollowUp | None, say: Translator) -> str:
    """Return a sentence for each kind of people that there is, from screened counts."""
    if not counts:
        return ""
    is_everyone = counts.overdue == counts.listed and not is_small(counts.overdue)
    said = [
        say(f"follow_up.{key}", count=count, days=days)
        for key, count, days in (
            ("all_overdue" if is_everyone else "overdue", counts.overdue, counts.wait_days),
            ("left_untested", counts.left_untested, PAST_DAYS),
            ("declined", counts.declined, PAST_DAYS),
        )
        if count
    ]
    return say.sentences(*said, say("follow_up.names")) if said else ""
