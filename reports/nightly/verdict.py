"""Can today's list be trusted? The status, and the findings that it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from riskward.reports.i18n.translator import Translator
from riskward.types.alert import Alert
from riskward.types.alert_kinds import KINDS, NO_USABLE_LIST, kinds_raised_by
from riskward.types.report import NightReport, OutcomeReport, ReportedAlert, Status

CHANCE = 0.5
LONGEST_SUBJECT = 200


@dataclass(frozen=True)
class Finding:
    """An alert in words, as the first screen shows it."""

    status: Status
    what: str
    do: str
    outcome: str | None = None
    since: date | None = None

    def label(self, say: Translator, name_outcome: bool) -> str:
        """Return the line above it: its status, its outcome and when it was raised."""
        parts = [say(f"status.{self.status}"), self.outcome if name_outcome else None]
        return " · ".join(filter(None, [*parts, say("verdict.raised", day=self.since)]))


@dataclass(frozen=True)
class Verdict:
    """The answer for one outcome, or for the whole night."""

    status: Status
    headline: str
    action: str
    """A few words, for the subject."""
    findings: Sequence[Finding] = ()
    lede: str = ""
    has_list: bool = True
    """False when there is none worth using."""

    def subject(self, say: Translator, site: str, night: date) -> str:
        """Return the mail's subject, as one safe line."""
        status = say(f"status.{self.status}")
        facts = {"headline": self.headline, "action": self.action, "site": site, "night": night}
        # Users' names may hold line breaks, which end a header, or `=?`, which starts an encoding.
        line = say("mail.subject", status=status, **facts)
        line = " ".join("".join(c if c.isprintable() else " " for c in line).split())
        return line.replace("=?", "= ?").replace("’", "'")[:LONGEST_SUBJECT]


def verdict_on(
    report: NightReport, say: Translator, outcome: OutcomeReport | None = None
) -> Verdict:
    """Return the verdict on one outcome, or on the night, which is as bad as its worst one."""
    outcomes = (outcome,) if outcome else report.outcomes
    alerts = sorted(_concerns(report, outcomes), key=_urgency)
    if not alerts:
        topic = "first" if all(_is_first(o, report.night) for o in outcomes) else "ok"
        waiting = any(count for o in outcomes for count in o.to_test.values())
        action = say("verdict.ok.action" if waiting else "verdict.ok.nobody")
        lede = say.sentences(say(f"lede.{topic}"), say("lede.work") if waiting else "")
        return Verdict("ok", say(f"verdict.{topic}.headline"), action, lede=lede)

    worst = alerts[0].alert
    topic = f"verdict.{_topic(worst)}"
    if f"{topic}.action" not in say:
        topic = "verdict.other"
    merely_watched = worst.severity == "watch" and not KINDS[worst.kind].limits_evidence
    has_own = not merely_watched and f"{topic}.headline" in say
    headline = say(f"{topic}.headline" if has_own else "verdict.watch.headline")
    if worst.outcome and len(outcomes) > 1:
        headline = say("verdict.about", outcome=worst.outcome, headline=headline)
    findings = [
        Finding(each.alert.severity, *say.alert(each.alert), each.alert.outcome, each.raised_on)
        for each in alerts
    ]
    action = say(f"{topic}.action", subject=worst.subject)
    has_list = not any(each.alert.cause in NO_USABLE_LIST for each in alerts)
    return Verdict(worst.severity, headline, action, findings, has_list=has_list)


def is_news(report: NightReport) -> bool:
    """Tell whether something needs doing, or is to be watched from tonight on."""
    is_new = any(each.raised_on == report.night for each in report.alerts)
    return is_new or any(e.alert.severity == "action" for e in _concerns(report, report.outcomes))


def _topic(alert: Alert) -> str:
    """Return the alert's key under `verdict` in the catalogue."""
    return NO_USABLE_LIST.get(alert.cause, alert.kind)


def _concerns(report: NightReport, outcomes: Sequence[OutcomeReport]) -> Iterator[ReportedAlert]:
    for each in report.alerts:
        if each.alert.outcome is None or any(
            _shares_feature(each.alert, o, outcomes) for o in outcomes
        ):
            yield each
    for outcome in outcomes:
        own = [each for each in report.alerts if each.alert.outcome == outcome.name]
        yield from own
        caveat = _caveat(outcome, report.night)
        if caveat and _topic(caveat) not in {_topic(each.alert) for each in own}:
            yield ReportedAlert(caveat, outcome.model.trained_on if outcome.model else report.night)


def _shares_feature(alert: Alert, outcome: OutcomeReport, judged: Sequence[OutcomeReport]) -> bool:
    """Tell whether a feature's alert, raised under another outcome, concerns this model too."""
    return (
        alert.kind in kinds_raised_by("features")
        and all(alert.outcome != other.name for other in judged)
        and outcome.model is not None
        and alert.subject in outcome.model.importances
    )


def _caveat(outcome: OutcomeReport, night: date) -> Alert | None:
    """Return what the figures themselves say against a list. No acknowledgement removes it."""
    if outcome.model is None:
        return Alert("too_few_results", "watch", "no_model_yet", outcome.name)
    quality = outcome.quality
    judged = quality.overall.auc if quality and quality.basis == "results" else None
    auc = outcome.model.auc
    if auc.lower <= CHANCE and not (judged and judged.lower > CHANCE):
        facts = {"auc": auc.value, "lower": auc.lower}
        return Alert("discrimination", "action", "no_signal", outcome.name, facts=facts)
    if quality is None or not (judged or _is_first(outcome, night)):
        return Alert("too_few_results", "watch", "not_yet_checked", outcome.name)
    return None


def _is_first(outcome: OutcomeReport, night: date) -> bool:
    model = outcome.model
    return model is not None and model.change == "first" and model.trained_on == night


def _urgency(each: ReportedAlert) -> tuple[bool, bool, bool, int]:
    return (
        each.alert.severity != "action",
        each.alert.cause not in NO_USABLE_LIST,
        KINDS[each.alert.kind].is_background,
        -each.raised_on.toordinal(),
    )
