"""A study's figures on its features: which matter, and how they are spread in each class."""

from dataclasses import replace
from math import ceil, floor

import numpy as np

from riskward.reports.charts.axes import Axis, number_axis, percent_axis
from riskward.reports.charts.palette import BLUE, GREY, ORANGE
from riskward.reports.charts.shapes import (
    Bars,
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
DIRECTIONS = {"rises": ORANGE, "falls": BLUE, "unclear": GREY}


def importance(study: Study, say: Translator) -> Figure | None:
    """Draw the features that move the default model most."""
    top = [factor for factor in study.factors[:RANKED] if factor.importance]
    if not top:
        return None
    takeaway = say(
        "study.importance.takeaway",
        names=say.listed([factor.name for factor in top[:3]]),
        share=sum(factor.importance for factor in top[:3]),
    )
    rows = [
        Row(
            each.name,
            each.importance,
            percent(each.importance),
            colour=DIRECTIONS[_direction(each)],
        )
        for each in top
    ]
    drawing = Ranking(percent_axis([top[0].importance]), rows, bars=True)
    return Figure(takeaway, drawing, say("study.importance.note"))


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
    rows = [
        Row(each.name, share, f"{share:.0%}", colour=DIRECTIONS[_direction(each)])
        for each in top
        if (share := shares[each.name])
    ]
    drawing = Ranking(Axis(0, 1, [(at, f"{at:.0%}") for at in (0, 0.5, 1)]), rows, bars=True)
    return Figure(takeaway, drawing, say("study.selection.note"))


def directions(study: Study, say: Translator) -> list[Bars]:
    """Return the legend of both bar charts."""
    kinds = {_direction(factor) for factor in study.factors}
    return [
        Bars((), (), label=say(f"study.direction.{kind}"), colour=colour)
        for kind, colour in DIRECTIONS.items()
        if kind in kinds
    ]


def _direction(factor: Factor) -> str:
    return {True: "rises", False: "falls", None: "unclear"}[factor.rises]


def histograms(study: Study, say: Translator) -> Figure | None:
    """Draw each class's values, for the most important measurements."""
    charts = []
    for factor, spreads in _measurements(study):
        marks = [
            histogram(factor.edges, spread.shares, label=say(f"study.{side}"), colour=colour)
            for (side, colour), spread in zip(CLASSES.items(), spreads, strict=True)
        ]
        x = (_log_axis if factor.logarithmic else _value_axis)([factor.edges[0], factor.edges[-1]])
        y = _sparse(percent_axis([*spreads[0].shares, *spreads[1].shares]))
        alt = say("study.histograms.alt", name=factor.name)
        title = say("study.histograms.log", name=factor.name) if factor.logarithmic else factor.name
        charts.append(Chart(x, y, marks, alt, HEIGHT, title))
    takeaway = say("study.histograms.takeaway")
    return Figure(takeaway, charts, say("study.histograms.note")) if charts else None


def quantile_plots(study: Study, say: Translator) -> Figure | None:
    """Draw Q-Q plots of the same measurements, since naive Bayes takes each class to be normal."""
    charts = []
    for factor, spreads in _measurements(study):
        x = Axis(-2.5, 2.5, [(z, str(z)) for z in range(-2, 3)])
        y = _sparse(_value_axis([value for spread in spreads for _, value in spread.quantiles]))
        marks = [
            mark
            for (side, colour), spread in zip(CLASSES.items(), spreads, strict=True)
            for mark in _against_normal(spread, y, say(f"study.{side}"), colour)
        ]
        alt = say("study.quantiles.alt", name=factor.name)
        charts.append(Chart(x, y, marks, alt, HEIGHT, factor.name))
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
