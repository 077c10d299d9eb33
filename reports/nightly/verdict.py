"""The one verdict on a night's list, from which the subject, the mail and the page all follow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly.baseline_figures import outdone
from riskward.reports.nightly.concerns import concerns
from riskward.reports.nightly.findings import USES, Finding, Use, finding_for
from riskward.types.report import NightReport, OutcomeReport, Status

LONGEST_SUBJECT = 200
MAX_REASONS = 3
"""More cautions than this would push the steps off a phone's first screen."""


@dataclass(frozen=True)
class Verdict:
    """The instruction for one outcome's list, or for the whole night's."""

    status: Status
    use: Use
    headline: str
    action: str
    """A few words, for the subject."""
    reasons: Sequence[str]
    steps: Sequence[str]
    """The medical lead's. The engineer's are in the findings."""
    findings: Sequence[Finding] = ()

    @property
    def for_engineer(self) -> list[Finding]:
        """Return the findings that give the data engineer something to do."""
        return [finding for finding in self.findings if finding.engineer]

    @property
    def explained(self) -> list[Finding]:
        """Return the findings that the engineer's steps do not already tell in full."""
        return [each for each in self.findings if each.evidence or not each.engineer]

    @property
    def changed_on(self) -> date | None:
        """Return the day since which the figures of the past year no longer speak for the list."""
        days = (each.changed_on for each in self.findings if each.caution)
        return min(filter(None, days), default=None)

    def last_steps(self, say: Translator) -> list[str]:
        """Return the lead's step of passing the mail on, if the engineer has anything to do."""
        has_asked = any(finding.lead or finding.is_foremost for finding in self.findings)
        return [say("who.forward_answers" if has_asked else "who.forward")] * bool(
            self.for_engineer
        )

    def on_the_past(self, say: Translator) -> str:
        """Return what to bear in mind about the past year's figures, if there was a change."""
        if not self.changed_on:
            return ""
        is_mended = all(
            each.is_corrected for each in self.findings if each.changed_on and each.caution
        )
        return say("title.corrected" if is_mended else "title.mixed", since=self.changed_on)

    def subject(self, say: Translator, site: str, night: date) -> str:
        """Return the mail's subject, as one safe line."""
        status = say(f"status.{self.status}")
        facts = {"headline": self.headline, "action": self.action, "site": site, "night": night}
        # Users' names may hold line breaks, which end a header, or `=?`, which starts an encoding.
        line = say("mail.subject", status=status, **facts)
        line = " ".join("".join(c if c.isprintable() else " " for c in line).split())
        return line.replace("=?", "= ?").replace("’", "'")[:LONGEST_SUBJECT]


def verdict_on(report: NightReport, outcome: OutcomeReport, say: Translator) -> Verdict:
    """Return the verdict on one outcome's list."""
    findings = [finding_for(outcome.name, each, say) for each in concerns(report, outcome)]
    findings += outdone(outcome, say)
    findings.sort(key=lambda finding: finding.urgency)
    use: Use = findings[0].use if findings else "use"
    if use == "stop":
        # Advice on how to use the list would contradict the verdict.
        findings = [f for f in findings if not f.is_background]
        findings = [
            f if f.use == use else replace(f, caution="", care="", lead="") for f in findings
        ]
    reasons = _distinct(finding.caution for finding in findings)[:MAX_REASONS]
    if use == "use":
        checked = say("reason.first" if outcome.has_first_model(report.night) else "reason.checked")
        reasons = [say.sentences(checked, say("reason.harmless") if findings else "")]
    work = "stop" if use == "stop" else outcome.waiting
    if work in ("nobody", "unscored"):
        reasons.insert(0, say(f"reason.{work}"))
    return Verdict(
        status=_worst_status(finding.status for finding in findings),
        use=use,
        headline=say(f"headline.{use if outcome.model else 'no_list'}"),
        action=_action(findings, say) if findings else say(f"work.{work}.action"),
        reasons=reasons,
        steps=_distinct(
            [
                *(f.care for f in findings),
                _whom_to_test(work, outcome, findings, say),
                *(f.lead for f in findings),
            ]
        ),
        findings=findings,
    )


def verdict_on_all(verdicts: dict[str, Verdict], say: Translator) -> Verdict:
    """Return the night's verdict. It is its worst outcome's, and says whose each sentence is."""
    ranked = sorted(
        verdicts.values(), key=lambda v: v.findings[0].urgency if v.findings else (len(USES),)
    )
    worst, names = ranked[0], [n for n, each in verdicts.items() if each.use == ranked[0].use]

    def attributed(part: str) -> list[str]:
        said = []
        for text in dict.fromkeys(text for each in ranked for text in getattr(each, part)):
            own = [name for name, each in verdicts.items() if text in getattr(each, part)]
            is_shared = len(own) == len(verdicts)
            said.append(text if is_shared else say("verdict.of", outcomes=own, text=text))
        return said

    # An alert that several outcomes share is told once.
    told = {each.what: each for verdict in reversed(ranked) for each in verdict.findings}
    about = say("verdict.about", outcomes=names, headline=worst.headline)
    return replace(
        worst,
        status=_worst_status(each.status for each in ranked),
        headline=worst.headline if len(names) == len(verdicts) else about,
        reasons=attributed("reasons"),
        steps=attributed("steps"),
        findings=sorted(told.values(), key=lambda finding: finding.urgency),
    )


def _action(findings: Sequence[Finding], say: Translator) -> str:
    """Return the subject's few words: the first finding's, and an action's that it went before."""
    first = findings[0]
    urgent = next((each for each in findings if each.status == "action"), first)
    return say("join.actions").join(_distinct([first.action, urgent.action]))


def _whom_to_test(
    work: str, outcome: OutcomeReport, findings: Sequence[Finding], say: Translator
) -> str:
    """Return the one step that says whom of the list to test."""
    counts = {tier: outcome.to_test.get(tier, 0) for tier in ("high", "audit")}
    said = [say(f"work.{work}.lead", **counts)]
    if work == "listed":
        usual = round(counts["high"] * min((each.usual_share for each in findings), default=1))
        if 0 < usual < counts["high"]:
            said = [say("work.swollen", usual=usual, **counts)]
        bands = outcome.quality.tiers if outcome.quality else ()
        rate = next((band.rate.value for band in bands if band.tiers == ("medium",)), None)
        is_quoted = rate is not None and any(finding.misses_cases for finding in findings)
        said.append(say("work.audit") if counts["audit"] else "")
        said.append(say("work.medium", rate=rate) if is_quoted else say("work.rest"))
    return say.sentences(*said)


def _worst_status(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=("ok", "watch", "action").index, default="ok")


def _distinct(sentences: Iterable[str]) -> list[str]:
    """Return the texts less those that another repeats, or begins with."""
    texts = list(dict.fromkeys(filter(None, sentences)))
    return [text for text in texts if sum(other.startswith(text) for other in texts) == 1]
