"""The shapes of a model's terms, as small charts on one scale of odds."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp

from riskward.reports.charts import palette
from riskward.reports.charts.axes import DOUBLING, Axis, number_axis, odds_axis
from riskward.reports.charts.shapes import Bars, Chart, Figure, Line
from riskward.reports.i18n.translator import Translator, number
from riskward.types.shapes import Shape


def term_shapes(shapes: Sequence[Shape], say: Translator) -> Figure | None:
    """Chart each term's shape, in its feature's units."""
    if not shapes:
        return None
    logits = [logit for shape in shapes for line in shape.lines.values() for logit in line]
    y = odds_axis([-DOUBLING, DOUBLING, *logits], _factor)
    charts = [_chart(shape, y, say) for shape in shapes]
    return Figure(say("shape.takeaway"), charts, say("shape.note"))


def _chart(shape: Shape, y: Axis, say: Translator) -> Chart:
    name = " × ".join(map(say.name, shape.features))
    first, second = shape.features[0], shape.features[-1]
    notes = [say.name(first) if first != second else "", say.unit(first)]
    if shape.missing is not None:
        notes.append(say("shape.missing", factor=_factor(exp(shape.missing))))
    marks: list[Line | Bars] = []
    for at, (key, logits) in enumerate(shape.lines.items()):
        label = "" if key is None else say("shape.value", feature=second, value=_named(key, say))
        if key is None and first != second:
            label = say("because.lacking", feature=say.name(second))
        colour, width = palette.SERIES[at], 0.7 / len(shape.lines)
        if shape.is_continuous:
            xs = list(map(float, shape.values))
            marks.append(Line(xs, logits, label=label, colour=colour, pattern=at))
        else:
            places = [step - 0.35 + (at + 0.5) * width for step in range(len(logits))]
            marks.append(Bars(places, logits, width=width, label=label, colour=colour))
    if shape.is_continuous:
        x = number_axis(map(float, shape.values))
    else:
        names = [_named(value, say) for value in shape.values]
        # Long names would run into each other along the axis, so they go into a key below it.
        if sum(map(len, names)) > 24:
            notes += [f"{place} {each}" for place, each in enumerate(names, 1)]
            names = [str(place) for place in range(1, len(names) + 1)]
        x = Axis(-0.5, len(names) - 0.5, list(enumerate(names)))
    x = replace(x, title=" · ".join(filter(None, notes)))
    return Chart(x, y, marks, say("shape.alt", name=name), height=110, title=name)


def _factor(odds: float) -> str:
    return f"×{number(float(f'{odds:.2g}'))}"


def _named(value: float | str, say: Translator) -> str:
    return say.level(value) if isinstance(value, str) else number(value)
