"""What a chart shows. `templates/charts.html.j2` draws it, for pages and for mail alike."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import date
from itertools import groupby
from math import isfinite
from typing import ClassVar

from riskward.reports.charts.axes import Axis, month_axis
from riskward.reports.charts.palette import BLUE, GREY
from riskward.types.figures import Estimate

Values = Sequence[float | None]
"""None and NaN leave a gap."""


@dataclass(frozen=True)
class Series:
    """A run of values, with their intervals if known. One with a label is in the legend."""

    xs: Sequence[float]
    ys: Values
    lower: Values = ()
    upper: Values = ()
    _: KW_ONLY
    label: str = ""
    colour: str = BLUE
    dashed: bool = False
    pattern: int = 0
    """Which of the four strokes a line has, so that lines differ in grey too."""

    @property
    def stroke(self) -> str:
        """Return the class that styles it as a line."""
        return "dashed" if self.dashed else ("line", "dashed", "dotted", "thin")[self.pattern]

    def points(self) -> list[tuple[float, ...]]:
        """Return each x with its value."""
        return [point for run in _runs(self.xs, self.ys) for point in run]

    def lines(self) -> list[list[tuple[float, ...]]]:
        """Return the stretches of points that have no gap."""
        return _runs(self.xs, self.ys)

    def bands(self) -> list[list[tuple[float, ...]]]:
        """Return the stretches of intervals that have no gap, each as x, lower and upper."""
        return _runs(self.xs, self.lower, self.upper) if len(self.lower) else []


class Line(Series):
    """A line, with its interval as a band."""

    kind = "line"


class Points(Series):
    """A row of dots, with their intervals as whiskers."""

    kind = "points"


@dataclass(frozen=True)
class Bars:
    """A row of columns centred on `xs`. Stack them with `bases`."""

    kind: ClassVar[str] = "bars"
    xs: Sequence[float]
    heights: Values
    bases: Sequence[float] = ()
    _: KW_ONLY
    width: float = 0.7
    label: str = ""
    colour: str = BLUE
    solid: bool = True

    def boxes(self) -> list[tuple[float, ...]]:
        """Return each bar's left, right, bottom and top."""
        bases = self.bases if len(self.bases) else [0] * len(self.xs)
        return [
            (x - self.width / 2, x + self.width / 2, *sorted((base, base + height)))
            for run in _runs(self.xs, self.heights, bases)
            for x, height, base in run
        ]


def histogram(edges: Sequence[float], heights: Values, *, label: str, colour: str) -> Bars:
    """Return bars for bins of equal width, clear enough for others to show through."""
    width = edges[1] - edges[0]
    centres = [edge + width / 2 for edge in edges[:-1]]
    return Bars(centres, heights, width=width, label=label, colour=colour, solid=False)


def stacked(columns: Sequence[Sequence[float]], layers: Mapping[str, str]) -> list[Bars]:
    """Return a column at each step, with a layer for each label and colour from the bottom up."""
    return [
        Bars(
            range(len(columns)),
            [column[layer] for column in columns],
            [sum(column[:layer]) for column in columns],
            label=label,
            colour=colour,
        )
        for layer, (label, colour) in enumerate(layers.items())
    ]


def guide(xs: Sequence[float], ys: Values, label: str = "") -> Line:
    """Return a line to compare with, such as the diagonal or last year's level."""
    return Line(xs, ys, label=label, colour=GREY, dashed=True)


@dataclass(frozen=True)
class Chart:
    """A plot of marks on two axes, the last on top. It fills the width that it is given."""

    x: Axis
    y: Axis
    marks: Sequence[Series | Bars]
    alt: str
    height: int = 200
    title: str = ""
    """Names it among small multiples."""


@dataclass(frozen=True)
class Row:
    """One named value of a ranking."""

    label: str
    value: float | None
    text: str
    """The value in words, printed beside it."""
    lower: float | None = None
    upper: float | None = None
    colour: str = BLUE
    note: str = ""


@dataclass(frozen=True)
class Ranking:
    """A list of named values on one axis, as dots or bars. It is a table, so long names wrap."""

    axis: Axis
    rows: Sequence[Row]
    bars: bool = False
    reference: float | None = None


@dataclass(frozen=True)
class Figure:
    """A drawing, under the one sentence that it proves."""

    takeaway: str
    drawing: Chart | Ranking | Sequence[Chart]
    note: str = ""
    is_adverse: bool = False
    """Whether its sentence tells against the list."""

    def retitled(self, takeaway: str) -> "Figure":
        """Return the figure under another sentence, which a chart also takes as its alt text."""
        drawing = self.drawing
        if isinstance(drawing, Chart):
            drawing = replace(drawing, alt=takeaway)
        return replace(self, takeaway=takeaway, drawing=drawing)


def with_intervals(estimates: Sequence[Estimate | None]) -> tuple[Values, Values, Values]:
    """Return the values, lower bounds and upper bounds, as a `Series` takes them."""
    values, lower, upper = (
        [each[part] if each else None for each in estimates] for part in range(3)
    )
    return values, lower, upper


def trend(
    periods: Sequence[date],
    estimates: Sequence[Estimate | None],
    y: Axis,
    alt: str,
    level: float | None,
    level_label: str,
) -> Chart:
    """Return a chart of an estimate for each month, beside the level that it should keep."""
    x, steps = month_axis(periods), range(len(periods))
    values, lower, upper = with_intervals(estimates)
    marks = [Line(steps, values), Points(steps, values, lower, upper)]
    guides = [] if level is None else [guide([x.low, x.high], [level, level], level_label)]
    return Chart(x, y, [*guides, *marks], alt)


def _runs(*columns: Values) -> list[list[tuple[float, ...]]]:
    """Return the stretches of rows in which no column has a gap."""
    rows = (
        tuple(value for value in row if value is not None and isfinite(value))
        for row in zip(*columns, strict=True)
    )
    return [
        list(run) for whole, run in groupby(rows, lambda row: len(row) == len(columns)) if whole
    ]
