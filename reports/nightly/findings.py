"""An alert in words: what it means for the list, and who is to do what.

The words are under `verdict.<topic>` in the catalogue. Each part comes from the most particular
topic that has it: its reason to leave no list, its state, its cause, its kind, or `other`.
"""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, get_args

from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly.evidence_figures import Shown, in_branch, show_evidence
from riskward.types.alert import Alert
from riskward.types.alert_kinds import KINDS, NO_USABLE_LIST
from riskward.types.report import ReportedAlert, Status

Use = Literal["stop", "caution", "use"]
"""Do not use the list; use it, with a caution; use it."""
USES = get_args(Use)


@dataclass(frozen=True)
class Finding:
    """One concern, as a report tells it. A part that it lacks is empty."""

    status: Status
    use: Use
    what: str
    engineer: str
    action: str = ""
    caution: str = ""
    lead: str = ""
    care: str = ""
    """What is special about tonight, which comes before the step on whom to test."""
    misses_cases: bool = False
    """Whether the high tier now misses more cases, so that the medium tier's hit rate matters."""
    usual_share: float = 1.0
    """The share of the high tier that would be high without this shift, while it is uncorrected."""
    is_foremost: bool = False
    """Whether no result at all is coming, which leaves every other check blind."""
    outcome: str | None = None
    raised_on: date | None = None
    changed_on: date | None = None
    evidence: Shown | None = None
    is_corrected: bool = False
    is_background: bool = False

    @property
    def urgency(self) -> tuple[int, ...]:
        """Return a key that sorts the most urgent first."""
        age = -self.raised_on.toordinal() if self.raised_on else 0
        is_action = self.status == "action"
        return USES.index(self.use), not self.is_foremost, not is_action, self.is_background, age

    def dated(self, say: Translator) -> str:
        """Return what happened, with the night on which it was raised."""
        return (
            say("verdict.dated", what=self.what, day=self.raised_on)
            if self.raised_on
            else self.what
        )

    def label(self, say: Translator, name_outcome: bool) -> str:
        """Return the line above it: its status, its outcome and when it was raised."""
        outcome = say.name(self.outcome) if self.outcome and name_outcome else None
        raised = say("verdict.raised", day=self.raised_on) if self.raised_on else None
        return " · ".join(filter(None, [say(f"status.{self.status}"), outcome, raised]))


def finding_for(outcome: str, reported: ReportedAlert, say: Translator) -> Finding:
    """Put an alert into words for one outcome's list.

    Outcomes share a feature's alert, but not its correction, nor which way it moved the tiers.
    """
    alert, told = reported.alert, finding_of(reported, say)
    if alert.outcome in (None, outcome) or "effect" not in alert.facts:
        return told
    effect = "slight" if alert.facts["effect"] == "slight" else "moved"
    remedy = "made" if outcome in reported.also_corrected and effect == "moved" else "none"
    alert = replace(alert, facts={**alert.facts, "effect": effect, "remedy": remedy})
    own = finding_of(replace(reported, alert=alert, evidence=None), say)
    return replace(own, what=told.what, engineer=told.engineer, evidence=told.evidence)


def finding_of(reported: ReportedAlert, say: Translator) -> Finding:
    """Put an alert into words."""
    alert = reported.alert
    facts = {"outcome": alert.outcome, "subject": alert.subject, **alert.facts}
    topics = [NO_USABLE_LIST.get(alert.cause), _state(alert), alert.cause, alert.kind, "other"]
    # The caution says whether the model was corrected, so the step need not.
    facts |= {"remedy": "none", "alert_id": reported.alert_id}
    facts["do"] = say.unlabelled()(f"alert.{alert.cause}.do", **facts)

    def part(name: str) -> str:
        keys = (f"verdict.{topic}.{name}" for topic in topics)
        return in_branch(alert, say(next(key for key in keys if key in say), **facts), say)

    caution, since = part("caution"), alert.facts.get("since")
    own_what = any(f"verdict.{topic}.what" in say for topic in topics)
    what = part("what") if own_what else say.alert(alert)[0]
    is_corrected = f"verdict.{alert.kind}.corrected.caution" in say
    is_corrected &= alert.facts.get("remedy") == "made"
    is_dated = since and KINDS[alert.kind].is_statistical
    # A branch's shares say nothing of the whole list.
    is_swollen = "feature_shift.grew" in topics and alert.severity == "action" and not alert.branch
    return Finding(
        status=alert.severity,
        use="stop" if alert.cause in NO_USABLE_LIST else "caution" if caution else "use",
        what=say("verdict.corrected", what=what) if is_corrected else what,
        engineer=part("engineer"),
        action=part("action"),
        caution=caution,
        lead=part("lead"),
        care=part("care"),
        misses_cases=not is_corrected
        and (alert.cause == "risks_too_low" or alert.facts.get("effect") == "shrank"),
        usual_share=facts["high_without"] / facts["high_with"] if is_swollen else 1,
        is_foremost="too_few_to_judge.none" in topics,
        is_corrected=is_corrected,
        outcome=alert.outcome,
        raised_on=reported.raised_on,
        changed_on=date.fromisoformat(str(since)) if is_dated else None,
        evidence=show_evidence(alert, reported.evidence, say) if reported.evidence else None,
        is_background=KINDS[alert.kind].is_background,
    )


def _state(alert: Alert) -> str | None:
    """Return the topic of an alert with no results, a correction or an effect on the tiers."""
    if alert.facts.get("results") == 0:
        return f"{alert.cause}.none"
    if alert.facts.get("remedy") == "made":
        return f"{alert.kind}.corrected"
    return f"{alert.kind}.{alert.facts['effect']}" if "effect" in alert.facts else None
