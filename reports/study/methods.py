"""A study's figures on its methods: how they compare, and their curves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from math import isfinite, nan

from riskward.reports.charts.axes import number_axis, percent_axis
from riskward.reports.charts.palette import GREY, SERIES
from riskward.reports.charts.shapes import (
    Chart,
    Figure,
    Line,
    Points,
    Ranking,
    Row,
    guide,
    with_intervals,
)
from riskward.reports.i18n.translator import NOT_SHOWN, Translator
from riskward.types.figures import Estimate
from riskward.types.study import MethodResult, Study

DRAWN = 5
"""More lines than this cannot be told apart."""
CHANCE = 0.5
HEIGHT = 260


def decimals(value: float, digits: int = 3, signed: bool = False) -> str:
    """Format a figure with a true minus sign, and never as minus zero."""
    if not isfinite(value):
        return NOT_SHOWN
    return f"{value:{'+' * signed}z.{digits}f}".replace("-", "−")


def interval(estimate: Estimate, say: Translator, digits: int = 3, signed: bool = False) -> str:
    """Format an estimate's two ends, or nothing where the records give none."""
    if not isfinite(estimate.lower):
        return ""
    lower, upper = (decimals(end, digits, signed) for end in estimate[1:])
    return say("study.range", lower=lower, upper=upper)


def colours(study: Study) -> dict[str, str]:
    """Return the colour of each method that gets a line, the best first."""
    return {method.name: SERIES[place] for place, method in enumerate(study.ranked[:DRAWN])}


def comparison(study: Study, say: Translator) -> Figure:
    """Draw every method's AUC."""
    areas = {method.name: method.metrics["auc"] for method in study.ranked}
    leader = study.leader
    finding = "best" if len(areas) > 1 else "only"
    takeaway = say(f"study.comparison.{finding}", name=leader.name, auc=areas[leader.name].value)
    ends = [end for area in areas.values() for end in area]
    near_chance = [CHANCE] if min(ends) < 0.7 else []
    axis = number_axis([*near_chance, *ends], say("study.metric.auc"))
    drawing = Ranking(axis, _rows(study, areas), reference=CHANCE if near_chance else None)
    return Figure(takeaway, drawing, say("study.comparison.note"))


def gains(study: Study, say: Translator) -> Figure | None:
    """Draw each AUC less the first method's, which is far surer than the two intervals suggest."""
    known = {method.name: method.auc_gain for method in study.ranked if method.auc_gain}
    if not known:
        return None
    first = study.methods[0].name
    better = sum(gain.lower > 0 for gain in known.values())
    takeaway = say(
        f"study.gains.{'some' if better else 'none'}", first=first, count=better, of=len(known)
    )
    ends = [end for gain in known.values() for end in gain]
    axis = number_axis([0, *ends], say("study.gains.x", first=first))
    rows = _rows(study, known, signed=True)
    return Figure(takeaway, Ranking(axis, rows, reference=0), say("study.gains.note"))


def roc(study: Study, say: Translator) -> Figure:
    """Draw the best methods' ROC curves."""
    found = max(found for alarms, found in study.leader.curves.roc if alarms <= 0.2 + 1e-9)
    takeaway = say("study.roc.takeaway", name=study.leader.name, found=found)
    x, y = (percent_axis([1], say(f"study.roc.{side}")) for side in "xy")
    marks = [guide([0, 1], [0, 1]), *_lines(study, lambda method: method.curves.roc)]
    return Figure(takeaway, Chart(x, y, marks, takeaway, HEIGHT), say("study.roc.note"))


def calibration(study: Study, say: Translator) -> Figure:
    """Draw the best methods' calibration curves, with intervals for the very best."""
    leader = study.leader
    slope, ratio = leader.metrics["calibration_slope"], leader.metrics["observed_expected"]
    takeaway = say(
        f"study.calibration.{'takeaway' if isfinite(slope.value) else 'no_slope'}",
        name=leader.name,
        ratio=decimals(ratio.value, 2),
        slope=decimals(slope.value, 2),
    )
    lines = _lines(study, lambda m: [(risk, rate.value) for risk, rate in m.curves.calibration])
    risks, rates = zip(*leader.curves.calibration, strict=True)
    extent = [*(rate.upper for rate in rates), *(x for line in lines for x in line.xs)]
    x, y = (percent_axis(extent, say(f"study.calibration.{side}")) for side in "xy")
    marks = [guide([0, x.high], [0, x.high]), *lines, Points(risks, *with_intervals(rates))]
    return Figure(takeaway, Chart(x, y, marks, takeaway, HEIGHT), say("study.calibration.note"))


def net_benefit(study: Study, say: Translator) -> Figure:
    """Draw decision curves, beside testing everyone and no one."""
    cuts, benefits, everyone = zip(*study.leader.curves.net_benefit, strict=True)
    prevalence = everyone[0]
    margin = prevalence / 100
    ahead = [b > max(e, 0) + margin for b, e in zip(benefits, everyone, strict=True)]
    first, last = _longest_stretch(ahead)
    takeaway = say(
        f"study.benefit.{'ahead' if last > first else 'never'}",
        name=study.leader.name,
        low=cuts[first],
        high=cuts[last],
    )
    x = percent_axis(cuts, say("study.benefit.x"))
    y = number_axis([0, 100 * prevalence], say("study.benefit.y"))
    y = replace(y, low=-y.high / 8)

    def drawn(values: Sequence[float]) -> list[tuple[float, float]]:
        """Scale to 100 people. A line ends where it leaves the chart, not along its edge."""
        heights = (100 * value if 100 * value >= y.low else nan for value in values)
        return list(zip(cuts, heights, strict=True))

    marks = [
        guide(cuts, [height for _, height in drawn(everyone)]),
        *_lines(study, lambda method: drawn([own for _, own, _ in method.curves.net_benefit])),
    ]
    return Figure(takeaway, Chart(x, y, marks, takeaway, HEIGHT), say("study.benefit.note"))


def _longest_stretch(flags: Sequence[bool]) -> tuple[int, int]:
    """Return the first and the last place of the longest run of true flags."""
    runs = [list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag]
    longest = max(runs, key=len, default=[0])
    return longest[0], longest[-1]


def _rows(study: Study, estimates: dict[str, Estimate], signed: bool = False) -> list[Row]:
    drawn = colours(study)
    return [
        Row(name, value, decimals(value, signed=signed), lower, upper, drawn.get(name, GREY))
        for name, (value, lower, upper) in estimates.items()
    ]


def _lines(
    study: Study, points: Callable[[MethodResult], Sequence[tuple[float, float]]]
) -> list[Line]:
    """Return a line for each of the best methods. The very best is last, and so on top."""
    return [
        Line([x for x, _ in points(method)], [y for _, y in points(method)], colour=colour)
        for method, colour in zip(study.ranked, colours(study).values(), strict=False)
    ][::-1]
