"""One alert for each cause of change in the features. They need no results, so they come first."""

from collections.abc import Collection
from typing import Any

from riskward.models.monitoring.shift_groups import MOVED_FOR_ACTION, ShiftGroup, group_shifts
from riskward.models.monitoring.shifts import Shift, Topic, topic_of
from riskward.types.alert import RECENT_DAYS, Alert
from riskward.types.alert_kinds import alert_for
from riskward.types.monitoring import Checkups, Incumbent, SuspectedOffset, to_date

FAMILIAR = 0.25
"""A model that was trained on this share of records from after a shift is at home with it."""
MAX_NAMED = 5
NOTABLE_OFFSET = 0.05
"""In logits. A shift that moves the risks by less needs no correcting."""


def earliest_onset(checkups: Checkups, model: Incumbent) -> int:
    """Return the day from which a shift may be news, to people or to the model."""
    return min([*checkups.days[-1:].tolist(), model.learned_through]) - RECENT_DAYS


def tell_of_shifts(
    shifts: list[Shift],
    checkups: Checkups,
    model: Incumbent,
    alerted: Collection[Topic],
    is_corrected: bool | None = None,
) -> tuple[list[Alert], list[ShiftGroup]]:
    """Return an alert for each group of shifts, and the groups. `alerted` have open alerts.

    A change is the new normal after three months, unless it moves people between tiers and no
    update has allowed for it. Of a branch's shifts, the caller says whether one has.
    """
    if not shifts:
        return [], []
    news_since = int(checkups.days[-1]) - RECENT_DAYS
    known = checkups.days[checkups.days <= model.learned_through]
    alerts, groups = [], []
    for group in group_shifts(shifts, checkups, model):
        known_since = (known >= group.onset).sum()
        familiar = model.shift_onset is None and known_since > FAMILIAR * len(known)
        is_made = model.allows_for(group.onset) if is_corrected is None else is_corrected
        alert = _alert(group, alerted, familiar, is_made)
        is_news = max(shift.step.latest for shift in group.shifts) >= news_since
        if is_news or alert.facts["remedy"] == "awaited":
            alerts.append(alert)
            groups.append(group)
    return alerts, groups


def suspected_offset(groups: list[ShiftGroup], model: Incumbent) -> SuspectedOffset | None:
    """Return the correction needed if the largest uncorrected shift is the laboratory's."""
    uncorrected = [group for group in groups if not model.allows_for(group.onset)]
    group = max(uncorrected, key=lambda group: abs(group.logit_effect), default=None)
    if group is None or abs(group.logit_effect) < NOTABLE_OFFSET:
        return None
    return SuspectedOffset(group.onset, -group.logit_effect)


def _alert(group: ShiftGroup, alerted: Collection[Topic], familiar: bool, is_made: bool) -> Alert:
    lead = next((shift for shift in group.shifts if topic_of(shift) in alerted), group.shifts[0])
    others = [shift.feature for shift in group.shifts if shift is not lead]
    change, facts = _change(lead)
    harmful = group.is_harmful and change != "missing_less" and not familiar
    if len(others) >= MAX_NAMED and lead.aspect != "missing":
        change = "many_shifts"
    if group.moved < MOVED_FOR_ACTION:
        effect = "slight"
    elif abs(group.high_with - group.high_without) < 0.01:
        effect = "moved"
    else:
        effect = "grew" if group.high_with > group.high_without else "shrank"
    remedy = "made" if is_made else "awaited"
    return alert_for(
        change,
        severity="action" if harmful else "watch",
        subject=lead.feature,
        **facts,
        since=to_date(lead.step.onset).isoformat(),
        company="alone" if not others else "many" if len(others) > MAX_NAMED else "some",
        others=others[:MAX_NAMED],
        more=max(len(others) - MAX_NAMED, 0),
        effect=effect,
        moved=group.moved,
        high_without=group.high_without,
        high_with=group.high_with,
        remedy=remedy if harmful else "none",
    )


def _change(shift: Shift) -> tuple[str, dict[str, Any]]:
    """Return the shift's key in the catalogue, and the figures that its message quotes."""
    facts: dict[str, Any] = {"expected": shift.expected, "found": shift.found}
    risen = shift.step.size > 0
    match shift.aspect:
        case "missing":
            return "missing_more" if risen else "missing_less", facts
        case "level":
            level = shift.level if isinstance(shift.level, str) else f"{shift.level:g}"
            return "level_share", facts | {"level": level}
        case "spread":
            change = abs((shift.found / shift.expected) ** 0.5 - 1)
            return "spread", {"way": "more" if risen else "less", "change": change}
    facts["way"] = "higher" if risen else "lower"
    ratio = shift.found / shift.expected if min(shift.found, shift.expected) > 0 else 0
    # A percentage says nothing of a scale that runs through zero, nor when it rounds to none.
    if shift.positive and abs(ratio - 1) >= 0.01 and (ratio > 1) == risen:
        return "reads_in_percent", facts | {"change": abs(ratio - 1)}
    return "reads_in_units", facts
