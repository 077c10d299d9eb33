"""A study's figures on its features: which matter, and how they are spread in each class."""

from dataclasses import replace
from math import ceil, floor

import numpy as np

from riskward.reports.charts.axes import Axis, number_axis, percent_axis
from riskward.reports.charts.palette import BLUE, ORANGE
from riskward.reports.charts.shapes import (
    Chart,
    Figure,
    Line,
    Points,
    Ranking,
    Row,
    histogram,
)
from riskward.reports.i18n.translator import Translator, percent
from riskward.types.study import ClassDistribution, Factor, Study

RANKED = 12
STEADY = 0.8
DRAWN = 12
HEIGHT = 110
QUARTILE = 0.6745
"""Of a standard normal."""
CLASSES = {"negative": BLUE, "positive": ORANGE}
ARROWS = {True: " ↑", False: " ↓", None: ""}


def importance(study: Study, say: Translator) -> Figure | None:
    """Draw the features that matter most to the best method."""
    top = [factor for factor in study.factors[:RANKED] if factor.importance]
    if not (top and (model := study.leader.model)):
        return None
    takeaway = say(
        "study.importance.takeaway",
        name=study.leader.name,
        names=[factor.name for factor in top[:3]],
        share=sum(factor.importance for factor in top[:3]),
    )
    rows = [_row(each, each.importance, percent(each.importance), say) for each in top]
    axis = percent_axis([top[0].importance], say("study.column.importance"))
    note = say.sentences(say("study.importance.note", basis=model.basis), say("study.arrows"))
    return Figure(takeaway, Ranking(axis, rows, bars=True), note)


def selection(study: Study, say: Translator) -> Figure | None:
    """Draw how steadily the first method that selects chose its features."""
    method = next((method for method in study.methods if method.selected), None)
    if method is None:
        return None
    shares = method.selected
    top = sorted(study.factors, key=lambda factor: -shares[factor.name])[:RANKED]
    takeaway = say(
        "study.selection.takeaway",
        name=method.name,
        kept=round(sum(shares.values())),
        steady=sum(share >= STEADY for share in shares.values()),
        share=STEADY,
    )
    rows = [_row(each, share, f"{share:.0%}", say) for each in top if (share := shares[each.name])]
    axis = Axis(0, 1, [(at, f"{at:.0%}") for at in (0, 0.5, 1)], say("study.selection.x"))
    note = say.sentences(say("study.selection.note"), say("study.arrows"))
    return Figure(takeaway, Ranking(axis, rows, bars=True), note) if rows else None


def _row(factor: Factor, share: float, text: str, say: Translator) -> Row:
    return Row(say.name(factor.name) + ARROWS[factor.rises], share, text)


def histograms(study: Study, say: Translator) -> Figure | None:
    """Draw each class's values, for the most important measurements."""
    charts = []
    for factor, spreads in _measurements(study):
        marks = [
            histogram(factor.edges, spread.shares, label=say(f"study.{side}"), colour=colour)
            for (side, colour), spread in zip(CLASSES.items(), spreads, strict=True)
        ]
        x = (_log_axis if factor.logarithmic else _value_axis)([factor.edges[0], factor.edges[-1]])
        shares = [*spreads[0].shares, *spreads[1].shares]
        y, name = _sparse(percent_axis(shares, say("study.histograms.y"))), say.name(factor.name)
        title = say("study.histograms.log", name=name) if factor.logarithmic else name
        x = replace(x, title=say.unit(factor.name) or say("study.value"))
        charts.append(Chart(x, y, marks, say("study.histograms.alt", name=name), HEIGHT, title))
    takeaway = say("study.histograms.takeaway")
    return Figure(takeaway, charts, say("study.histograms.note")) if charts else None


def quantile_plots(study: Study, say: Translator) -> Figure | None:
    """Draw Q-Q plots of the same measurements, since naive Bayes takes each class to be normal."""
    charts = []
    for factor, spreads in _measurements(study):
        x = Axis(-2.5, 2.5, [(z, str(z)) for z in range(-2, 3)], say("study.quantiles.x"))
        y = _sparse(_value_axis([value for spread in spreads for _, value in spread.quantiles]))
        marks = [
            mark
            for (side, colour), spread in zip(CLASSES.items(), spreads, strict=True)
            for mark in _against_normal(spread, y, say(f"study.{side}"), colour)
        ]
        y, name = (
            replace(y, title=say.unit(factor.name) or say("study.value")),
            say.name(factor.name),
        )
        charts.append(Chart(x, y, marks, say("study.quantiles.alt", name=name), HEIGHT, name))
    takeaway = say("study.quantiles.takeaway")
    return Figure(takeaway, charts, say("study.quantiles.note")) if charts else None


def _against_normal(
    spread: ClassDistribution, y: Axis, label: str, colour: str
) -> tuple[Line, Points]:
    """Return the line through the quartiles, as far as the chart goes, and the quantiles."""
    zs, values = zip(*spread.quantiles, strict=True)
    lower, upper = np.interp([-QUARTILE, QUARTILE], zs, values)
    normal = [(lower + upper) / 2 + z * (upper - lower) / (2 * QUARTILE) for z in zs]
    shown = [value if y.low <= value <= y.high else None for value in normal]
    return Line(zs, shown, colour=colour, dashed=True), Points(
        zs, values, label=label, colour=colour
    )


def _measurements(study: Study) -> list[tuple[Factor, tuple[ClassDistribution, ClassDistribution]]]:
    return [(each, each.spreads) for each in study.factors if each.spreads and each.edges][:DRAWN]


def _value_axis(values: list[float]) -> Axis:
    """Return an axis no wider than the values, with labels short enough for a small chart."""
    rounded = number_axis(values, label=_short)
    low, high = min(values), max(values)
    ticks = [(tick, label) for tick, label in rounded.ticks if low <= tick <= high]
    return Axis(low, high, ticks) if len(ticks) > 1 else rounded


def _log_axis(powers: list[float]) -> Axis:
    low, high = powers
    ticks = [(power, _short(10.0**power)) for power in range(ceil(low), floor(high) + 1)]
    return _sparse(Axis(low, high, ticks))


def _short(value: float) -> str:
    for power, letter in ((1e9, "G"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= power:
            return f"{value / (1e3 if letter == 'k' else power):g}{letter}"
    return f"{value:g}"


def _sparse(axis: Axis) -> Axis:
    """Drop every other label, if a small chart has no room for all."""
    return replace(axis, ticks=axis.ticks[:: 2 if len(axis.ticks) > 4 else 1])
