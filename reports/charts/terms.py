"""The shapes of a model's terms, as small charts on one scale of odds."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, exp, floor, log

from riskward.reports.charts import palette
from riskward.reports.charts.axes import Axis, number_axis
from riskward.reports.charts.shapes import Bars, Chart, Figure, Line
from riskward.reports.i18n.translator import Translator, number
from riskward.types.shapes import Shape

DOUBLING = log(2)


def term_shapes(shapes: Sequence[Shape], say: Translator) -> Figure | None:
    """Chart each term's shape, in its feature's units."""
    if not shapes:
        return None
    y = _odds_axis([logit for shape in shapes for line in shape.lines.values() for logit in line])
    charts = [_chart(shape, y, say) for shape in shapes]
    return Figure(say("shape.takeaway"), charts, say("shape.note"))


def _chart(shape: Shape, y: Axis, say: Translator) -> Chart:
    name = " × ".join(map(say.name, shape.features))
    first, second = shape.features[0], shape.features[-1]
    notes = [say.name(first) if first != second else "", say.unit(first)]
    if shape.missing is not None:
        notes.append(say("shape.missing", factor=_factor(shape.missing)))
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


def _odds_axis(logits: Sequence[float]) -> Axis:
    """Return an axis of logits, labelled as doublings and halvings of the odds."""
    low, high = min(-1, floor(min(logits) / DOUBLING)), max(1, ceil(max(logits) / DOUBLING))
    stride = ceil((high - low) / 5)
    steps = [step * DOUBLING for step in range(low, high + 1) if step % stride == 0]
    return Axis(low * DOUBLING, high * DOUBLING, [(step, _factor(step)) for step in steps])


def _factor(logit: float) -> str:
    return f"×{number(float(f'{exp(logit):.2g}'))}"


def _named(value: float | str, say: Translator) -> str:
    if isinstance(value, str):
        return say.phrase(value) if value == "(other)" else value
    return number(value)
