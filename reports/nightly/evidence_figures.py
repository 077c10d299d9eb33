"""An alert's evidence: the change drawn, the results since, and what a correction did."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import sqrt

from riskward.reports.charts import palette
from riskward.reports.charts.axes import day_axis, number_axis, percent_axis
from riskward.reports.charts.shapes import Chart, Figure, Line, Points, guide
from riskward.reports.i18n.translator import Translator, number, percent
from riskward.types.alert import Alert
from riskward.types.evidence import Correction, Evidence, Measure, Stretch

EXAMPLE = 0.3
"""The risk on which a correction is shown, since few readers think in odds."""


@dataclass(frozen=True)
class Shown:
    """An alert's evidence, ready for a template."""

    figure: Figure | None
    sentences: Sequence[str]
    is_of_feature: bool


def show_evidence(alert: Alert, evidence: Evidence, say: Translator) -> Shown:
    """Draw the evidence and put it into words."""
    sentences = []
    # The alert's own sentence may have these figures. A correction rests on results, shown or not.
    if "positives" not in alert.facts and (evidence.results or not evidence.corrections):
        sentences.append(in_branch(alert, _results(evidence, say), say))
    # The first correction did the most, and the last is the one in force.
    for each in dict.fromkeys([*evidence.corrections[:1], *evidence.corrections[-1:]]):
        sentences.append(say.sentences(_correction(each, alert.branch, say), _moves(each, say)))
    if evidence.measure != "missing":
        sentences.append(say("evidence.other_people"))
    if alert.facts.get("remedy") == "awaited":
        sentences.append(say("evidence.uncorrected"))
    return Shown(_figure(alert, evidence, say), sentences, evidence.measure != "positive")


def in_branch(alert: Alert, text: str, say: Translator) -> str:
    """Put the alert's branch, if it has one, before something that is said of it."""
    return (
        say("verdict.in_branch", branch=alert.branch, text=text) if alert.branch and text else text
    )


def _results(evidence: Evidence, say: Translator) -> str:
    if not (since := evidence.results):
        return say("evidence.no_results", since=evidence.since)
    counts = {"results": since.records, "positives": since.total}
    return say("evidence.results", since=evidence.since, expected=round(since.expected), **counts)


def _correction(correction: Correction, branch: str | None, say: Translator) -> str:
    factor, start = correction.odds_factor, correction.applies_from
    if factor is None:
        return say("evidence.refit", day=correction.made_on)
    whose = "branch" if branch else "later" if start else "all"
    return say(
        "evidence.lowered" if factor < 1 else "evidence.raised",
        day=correction.made_on,
        before=EXAMPLE,
        example=factor * EXAMPLE / (1 - EXAMPLE + factor * EXAMPLE),
        whose=say(f"evidence.whose.{whose}", since=start, branch=branch),
    )


def _moves(correction: Correction, say: Translator) -> str:
    counts = {"down": correction.moved_down, "up": correction.moved_up}
    said = [say(f"evidence.moved_{way}", count=count) for way, count in counts.items() if count]
    return say.sentences(*said) or say("evidence.moved_nobody")


def _figure(alert: Alert, evidence: Evidence, say: Translator) -> Figure | None:
    history, measure, since = evidence.history, evidence.measure, evidence.since
    sides = [[days for days in history if (days.first >= since) == after] for after in (0, 1)]
    if not sides[1]:
        return None
    facts = {"subject": alert.subject, "level": alert.facts.get("level"), "since": since}
    title = in_branch(alert, say(f"evidence.{measure}", **facts), say)
    values = [_value(days, measure) for days in history]
    risks = [round(days.expected / days.records, 2) for days in history]
    is_share = measure not in ("mean", "spread")
    if is_share:
        y = percent_axis([*values, *risks, 0.1])
    else:
        y = number_axis(values, say.unit(alert.subject))
    x = day_axis(min(history[0].first, since), history[-1].last)
    start = since.toordinal() - 0.5
    marks = [guide([start, start], [y.low, y.high], say("evidence.day", since=since))]
    if measure == "positive":
        label = say("evidence.expected")
        marks.append(Line(_middles(history), risks, label=label, colour=palette.ORANGE))
    lines = [Line(_middles(side), [_value(days, measure) for days in side]) for side in sides]
    dots = Points(_middles(history), values, label=say("evidence.found") if any(risks) else "")
    show = percent if is_share else number
    alt = say("evidence.alt", first=show(values[0]), last=show(values[-1]))
    return Figure(title, Chart(x, y, [*marks, *lines, dots], alt, height=150), say("evidence.note"))


def _middles(stretches: Sequence[Stretch]) -> list[float]:
    return [sum(map(date.toordinal, (days.first, days.last))) / 2 for days in stretches]


def _value(days: Stretch, measure: Measure) -> float:
    mean = days.total / days.records
    if measure == "spread":
        return sqrt(max(days.squares / days.records - mean**2, 0))
    # In whole percents, so that no count can be worked out from the drawing.
    return mean if measure == "mean" else round(mean, 2)
