"""How many results are positive, and how many are still to come?"""

from collections.abc import Mapping, Sequence

from riskward.reports.charts import palette
from riskward.reports.charts.axes import Axis, month_axis, number_axis, percent_axis
from riskward.reports.charts.shapes import Chart, Figure, Ranking, Row, stacked, trend
from riskward.reports.i18n.translator import Translator, number
from riskward.reports.privacy.small_counts import is_small
from riskward.types.figures import Balance
from riskward.types.report import ModelCard

STATES = {
    "positive": palette.ORANGE,
    "negative": palette.BLUE,
    "pending": palette.GREY,
    "untested": palette.PALE,
}


def totals(counts: Mapping[str, int], say: Translator) -> Figure | None:
    """Chart all records by the state of their result."""
    if not any(counts.values()):
        return None
    positives, negatives = counts["positive"], counts["negative"]
    fewer, more = sorted((positives, negatives))
    if not fewer or is_small(fewer):
        takeaway = say("balance.scarce")
    else:
        side = "even" if more / fewer < 1.1 else "rare" if positives < negatives else "common"
        takeaway = say(f"balance.{side}", ratio=round(more / fewer, 1))
    rows = [
        Row(say(f"state.{state}"), counts[state], number(counts[state]), colour=colour)
        for state, colour in STATES.items()
    ]
    axis = Axis(0, 1.1 * max(counts.values()), ticks=())
    return Figure(takeaway, Ranking(axis, rows, bars=True), say("balance.note"))


def by_month(months: Sequence[Balance], say: Translator) -> Figure | None:
    """Chart each month's records by the state of their result."""
    if len(months) < 2:
        return None
    counts = [(m.positives, m.negatives, m.pending, m.untested) for m in months]
    waiting = next((month.period for month in months if month.pending), None)
    takeaway = say("months.pending", period=waiting) if waiting else say("months.complete")
    layers = {say(f"state.{state}"): colour for state, colour in STATES.items()}
    y = number_axis([0, *map(sum, counts)], say("months.y"))
    chart = Chart(month_axis(m.period for m in months), y, stacked(counts, layers), takeaway)
    return Figure(takeaway, chart, say("months.note"))


def prevalence(
    months: Sequence[Balance], model: ModelCard | None, say: Translator
) -> Figure | None:
    """Chart the monthly prevalence against that of the training data."""
    known = [(month.period, month.prevalence) for month in months if month.prevalence]
    if len(months) < 2 or not known:
        return None
    period, latest = known[-1]
    trained = model.prevalence if model else None
    if trained is None:
        finding = "alone"
    else:
        finding = (
            "above" if latest.lower > trained else "below" if latest.upper < trained else "near"
        )
    takeaway = say(f"prevalence.{finding}", period=period, share=latest.value, trained=trained)
    y = percent_axis([trained, *(share.upper for _, share in known)], say("prevalence.y"))
    periods, shares = [m.period for m in months], [m.prevalence for m in months]
    chart = trend(periods, shares, y, takeaway, trained, say("prevalence.trained"))
    return Figure(takeaway, chart, say("prevalence.note"))
