"""With this many tests, does the list find more cases than a simpler rule, or than chance?"""

from collections.abc import Iterator

from riskward.reports.charts import palette
from riskward.reports.charts.axes import Axis
from riskward.reports.charts.shapes import Figure, Ranking, Row
from riskward.reports.i18n.translator import Translator, number
from riskward.reports.nightly.findings import Finding
from riskward.types.figures import Baseline
from riskward.types.report import OutcomeReport

OFTEN_MISSING = 0.1


def worth(outcome: OutcomeReport, say: Translator) -> Figure | None:
    """Chart the cases that each way of choosing finds, under a sentence on the best rival."""
    if not (outcome.quality and outcome.baselines):
        return None
    rival = min(outcome.baselines, key=lambda each: each.difference.lower)
    counts = {"tests": rival.tests, "found": rival.cases_found, "other": rival.baseline_cases_found}
    takeaway = say(f"worth.{rival.finding}", rival=_name(rival, say), **counts)
    # The cases are weighted, so they may differ from the count in the table of tiers.
    differs = any(band.positives != rival.cases_found for band in outcome.quality.tiers[-1:])
    if outcome.is_estimated or differs:
        takeaway = say("worth.estimated", text=takeaway)
    rows = [Row(say("worth.list"), rival.cases_found, number(rival.cases_found))]
    for each in outcome.baselines:
        found, name = each.baseline_cases_found, _name(each, say)
        rows.append(Row(name[0].upper() + name[1:], found, number(found), colour=palette.GREY))
    note = say.sentences(*(_difference(each, say) for each in outcome.baselines))
    axis = Axis(0, 1.05 * max(1, *(row.value or 0 for row in rows)), ticks=())
    return Figure(takeaway, Ranking(axis, rows, bars=True), note)


def outdone(outcome: OutcomeReport, say: Translator) -> Iterator[Finding]:
    """Yield a caution for each of the site's rules that has clearly found more cases."""
    for each in outcome.baselines:
        if each.finding == "worse" and each.kind != "chance":
            parts = ("what", "engineer", "action", "caution", "care")
            what, engineer, action, caution, care = (
                say(f"outdone.{part}", rival=_name(each, say)) for part in parts
            )
            yield Finding(
                "watch", "caution", what, engineer, action, caution, care=care, outcome=outcome.name
            )


def _name(baseline: Baseline, say: Translator) -> str:
    return say(f"worth.{baseline.kind}", column=baseline.baseline)


def _difference(baseline: Baseline, say: Translator) -> str:
    lower, upper = (f"{end:+z,.0f}".replace("-", "−") for end in baseline.difference[1:])
    share = baseline.missing_share
    return say.sentences(
        say("worth.interval", rival=_name(baseline, say), lower=lower, upper=upper),
        say("worth.missing", share=share) if share >= OFTEN_MISSING else "",
    )
