"""A study's figures on its methods, and how they compare."""

from math import isfinite

from riskward.reports.charts.axes import number_axis
from riskward.reports.charts.palette import GREY, SERIES
from riskward.reports.charts.shapes import (
    Figure,
    Ranking,
    Row,
)
from riskward.reports.i18n.translator import NOT_SHOWN, Translator
from riskward.types.figures import CHANCE, Estimate
from riskward.types.study import Study

DRAWN = 5
"""More lines than this cannot be told apart."""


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


def with_interval(
    estimate: Estimate | None, say: Translator, digits: int = 3, signed: bool = False
) -> str:
    """Format an estimate with its interval in brackets."""
    if estimate is None:
        return ""
    ends = interval(estimate, say, digits, signed)
    return decimals(estimate.value, digits, signed) + (f" ({ends})" if ends else "")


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


def _rows(study: Study, estimates: dict[str, Estimate], signed: bool = False) -> list[Row]:
    drawn = colours(study)
    return [
        Row(name, value, decimals(value, signed=signed), lower, upper, drawn.get(name, GREY))
        for name, (value, lower, upper) in estimates.items()
    ]
