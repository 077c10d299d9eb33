"""Do the inputs still look as they did, and which of them matter?"""

from collections.abc import Sequence
from dataclasses import replace

from riskward.reports.charts import palette
from riskward.reports.charts.axes import Axis, number_axis, percent_axis
from riskward.reports.charts.shapes import Figure, Ranking, Row, trend
from riskward.reports.i18n.translator import Translator, percent
from riskward.types.figures import FeatureDrift
from riskward.types.report import ModelCard

MAX_ROWS = 8
MAX_CHARTS = 6
VISIBLE_SHIFT = 0.2


def latest_shifts(features: Sequence[FeatureDrift], say: Translator) -> Figure | None:
    """Chart the numeric features' shifts in the latest month, worst first."""
    shifts = [(f, f.months[-1].shift) for f in features if f.kind == "number"]
    known = [(feature, shift) for feature, shift in shifts if shift][:MAX_ROWS]
    if not known:
        return None
    worst, shift = known[0]
    # An alert may be about the feature's gaps or spread, and not about its level.
    alerted = [f for f, shift in known if f.drifted and abs(shift.value) >= VISIBLE_SHIFT]
    if worst in alerted:
        finding = "up" if shift.value > 0 else "down"
    else:
        finding = "other" if any(feature.drifted for feature in features) else "quiet"
    period = worst.months[-1].period
    takeaway = say(f"shift.{finding}", feature=worst.feature, size=abs(shift.value), period=period)
    rows = [
        Row(
            say.name(feature.feature),
            shift.value,
            f"{shift.value:+z.2f}".replace("-", "−"),
            shift.lower,
            shift.upper,
            colour=palette.RED if feature in alerted else palette.BLUE,
            note=say("shift.alerted") if feature in alerted else "",
        )
        for feature, shift in known
    ]
    axis = _around_zero([bound for _, shift in known for bound in shift], say("shift.x"))
    return Figure(takeaway, Ranking(axis, rows, reference=0), say("shift.note"))


def histories(features: Sequence[FeatureDrift], say: Translator) -> Figure | None:
    """Chart the worst features' shifts by month."""
    shown = [f for f in features if sum(bool(month.shift) for month in f.months) > 1][:MAX_CHARTS]
    numbers = [
        (abs(month.shift.value), feature.feature, month.period)
        for feature in shown
        for month in feature.months
        if month.shift and feature.kind == "number"
    ]
    if not numbers:
        return None
    size, name, period = max(numbers)
    # Numbers share one scale, so that the eye can compare them.
    scale = _around_zero([size], "")
    charts = []
    for feature in shown:
        periods, shifts = [m.period for m in feature.months], [m.shift for m in feature.months]
        y = scale
        if feature.kind == "category":
            y = percent_axis(
                [0.2, *(bound for s in shifts if s for bound in s)], say("history.levels")
            )
        chart = trend(periods, shifts, y, say("history.alt", feature=feature.feature), None, "")
        x = replace(chart.x, ticks=chart.x.ticks[::-2])
        charts.append(replace(chart, x=x, title=say.name(feature.feature), height=90))
    takeaway = say("history.takeaway", feature=name, size=size, period=period)
    return Figure(takeaway, charts, say("history.note"))


def gaps(features: Sequence[FeatureDrift], say: Translator) -> Figure | None:
    """Chart how often the model's features were missing in the latest month."""
    shares = [
        (share, f) for f in features if f.importance and (share := f.months[-1].missing_share)
    ]
    if not shares:
        return None
    shares.sort(key=lambda pair: -pair[0])
    share, worst = shares[0]
    takeaway = say(
        "gaps.takeaway", feature=worst.feature, share=share, period=worst.months[-1].period
    )
    rows = [
        Row(say.name(f.feature), share, percent(share), colour=palette.GREY) for share, f in shares
    ]
    return Figure(
        takeaway, Ranking(percent_axis([share, 0.2], say("gaps.x")), rows[:MAX_ROWS], bars=True)
    )


def importances(model: ModelCard | None, say: Translator) -> Figure | None:
    """Chart the model's most important features."""
    if not model or not model.importances:
        return None
    ranked = sorted(model.importances.items(), key=lambda pair: -pair[1])[:MAX_ROWS]
    name, share = ranked[0]
    rows = [Row(say.name(name), share, percent(share)) for name, share in ranked]
    ranking = Ranking(Axis(0, share, ticks=()), rows, bars=True)
    return Figure(say("weight.takeaway", feature=name, share=share), ranking, say("weight.note"))


def _around_zero(shifts: Sequence[float], title: str) -> Axis:
    """Return an axis of at least half a standard deviation each way, so that noise looks small."""
    half_width = max(0.5, *map(abs, shifts))
    return number_axis([-half_width, half_width], title)
