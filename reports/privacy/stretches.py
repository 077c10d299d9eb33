"""An alert's evidence, with neighbouring days pooled until their counts are large enough."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from riskward.reports.privacy.small_counts import has_small_part, rounded
from riskward.types.evidence import Evidence, Stretch

MIN_RECORDS = 20
MIN_DAYS = 7
"""A whole week, since different people come on different weekdays."""


def screen_evidence(evidence: Evidence, total: Callable[[int], int]) -> Evidence:
    """Return the evidence without any small count. `total` rounds a count if the report must."""
    is_share = evidence.measure not in ("mean", "spread")
    # Outward from the change, so that the stretches on either side of it are whole.
    before = _pool((d for d in reversed(evidence.history) if d.last < evidence.since), is_share)
    after = _pool((day for day in evidence.history if day.first >= evidence.since), is_share)
    results = None
    if (since := evidence.results) and _can_show(since, is_share=True):
        results = replace(since, records=total(since.records), total=total(round(since.total)))
    return replace(
        evidence,
        history=(*reversed(before), *after),
        results=results,
        corrections=tuple(
            replace(each, moved_up=rounded(each.moved_up), moved_down=rounded(each.moved_down))
            for each in evidence.corrections
        ),
    )


def _pool(days: Iterable[Stretch], is_share: bool) -> list[Stretch]:
    pooled: list[Stretch] = []
    rest = None
    for day in days:
        rest = rest.joined(day) if rest else day
        if (rest.last - rest.first).days + 1 >= MIN_DAYS and _can_show(rest, is_share):
            pooled.append(rest)
            rest = None
    while rest and pooled and not _can_show(rest, is_share):
        rest = rest.joined(pooled.pop())
    return [*pooled, rest] if rest and _can_show(rest, is_share) else pooled


def _can_show(days: Stretch, is_share: bool) -> bool:
    is_small = is_share and has_small_part(round(days.total), days.records)
    return days.records >= MIN_RECORDS and not is_small
