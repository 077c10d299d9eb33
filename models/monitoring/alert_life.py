"""One cause makes one alert, which lasts until the cause has gone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from riskward.types.alert import RECENT_DAYS, SAME_CAUSE_DAYS, Alert, Episode
from riskward.types.alert_kinds import KINDS

RELAPSE = timedelta(30)
"""A statistical alert that is back this soon is the same episode, and makes no new mail."""
HARM_FACTS = ("effect", "moved", "high_without", "high_with")
"""The facts that say how many people a shift moved between tiers."""


def follow(known: Sequence[Episode], found: Sequence[Alert], night: date) -> Iterator[Episode]:
    """Yield the episodes that tonight starts, continues or ends. A new one has no id."""
    earlier = {
        _identity(episode.alert): episode
        for episode in known
        if episode.cleared_on is None
        or (_is_statistical(episode.alert) and night - episode.cleared_on <= RELAPSE)
    }
    standing = {_identity(alert): alert for alert in found}
    for identity, alert in standing.items():
        if identity not in earlier:
            # Features that changed together are one cause, whichever of them now leads.
            unmatched = (key for key in earlier if key not in standing)
            related = (key for key in unmatched if began_together(earlier[key].alert, alert))
            identity = next(related, identity)
        if identity not in earlier or _is_another(earlier[identity].alert, alert):
            yield Episode(None, alert, alert.severity, raised_on=night, first_seen_on=night)
        else:
            yield _continued(earlier.pop(identity), alert, night)
    for episode in earlier.values():
        if episode.cleared_on is None:
            yield replace(episode, cleared_on=night)


def _identity(alert: Alert) -> tuple[str, str | None, str | None]:
    """Return what makes two alerts the same, for one outcome."""
    return KINDS[alert.kind].merges_into or alert.kind, alert.subject, alert.branch


def _is_statistical(alert: Alert) -> bool:
    return KINDS[alert.kind].is_statistical


def began_together(before: Alert, now: Alert) -> bool:
    """Tell whether two alerts of one kind and branch began close enough to share a cause."""
    gap = _later_by(before, now)
    is_alike = (before.kind, before.branch) == (now.kind, now.branch)
    return is_alike and gap is not None and abs(gap) <= timedelta(SAME_CAUSE_DAYS)


def _is_another(before: Alert, now: Alert) -> bool:
    """Tell whether the same thing has gone wrong anew: the other way, or from a much later day."""
    other_way = {before.cause, now.cause} == {"risks_too_low", "risks_too_high"}
    return other_way or (_later_by(before, now) or timedelta()) > timedelta(RECENT_DAYS)


def _later_by(before: Alert, now: Alert) -> timedelta | None:
    if not _is_statistical(before) or "since" not in before.facts or "since" not in now.facts:
        return None
    first, second = (date.fromisoformat(str(alert.facts["since"])) for alert in (before, now))
    return second - first


def _continued(episode: Episode, alert: Alert, night: date) -> Episode:
    before = episode.alert
    if alert.severity == "action" and before.severity == "watch":
        # What was acknowledged was less than this.
        episode = replace(episode, raised_on=night, acknowledged_on=None, acknowledgement=None)
    # Someone is told of an action once, even if the same night has corrected the model for it.
    eased = alert.facts.get("remedy") == "made" and episode.raised_on < night
    facts = alert.facts
    if facts.get("remedy") == "made" and before.cause == alert.cause:
        # The harm was done under the model that scored those people, not the corrected one.
        harm = {name: before.facts[name] for name in HARM_FACTS if name in before.facts}
        facts = {**facts, **harm}
    worst = replace(
        alert,
        facts=facts,
        kind=before.kind if before.kind == KINDS[alert.kind].merges_into else alert.kind,
        severity="action" if before.severity == "action" else alert.severity,
    )
    severity_now = "watch" if eased else alert.severity
    return replace(episode, alert=worst, severity_now=severity_now, cleared_on=None)
