"""Charts and rankings on a canvas, with their axes and legends. Each returns where it ends."""

from collections.abc import Sequence
from math import isfinite

from riskward.reports.charts.palette import GREY, INK, MUTED, RULE
from riskward.reports.charts.shapes import Bars, Chart, Line, Points, Ranking, Series
from riskward.reports.study.canvas import DASHES, Canvas, Point, Stroke, Text, trace, width_of, wrap

SMALL = 12
KEY = 40
"""The width of a legend's sample, which holds a whole period of any dash."""
MARKERS = 4
"""Along a line, where a chart has several."""
MANY_POINTS = 30


def legend(
    canvas: Canvas, marks: Sequence[Series | Bars], left: float, top: float, width: float
) -> float:
    """Draw a sample and the name of each labelled mark, in as many rows as they take."""
    x, y, taken = left, top, 0.0
    for mark in (mark for mark in marks if mark.label):
        needed = KEY + 8 + width_of(mark.label, SMALL)
        if x > left and x + needed > left + width:
            x, y, taken = left, y + taken, 0
        if isinstance(mark, Bars):
            canvas.bars([(x + 20, x + KEY, y + 3, y + 15)], mark.colour, solid=mark.solid)
        elif isinstance(mark, Line):
            _line(canvas, mark, [[(x, y + 9), (x + KEY, y + 9)]])
        if isinstance(mark, Points) or _is_marked(mark, marks):
            canvas.marker(x + KEY - 5, y + 9, mark.colour)
        text = Text(x + KEY + 6, y + 9, mark.label, SMALL)
        x, taken = x + needed + 12, max(taken, canvas.write(text, width - KEY - 6) + 3)
    return y + taken


def plot(canvas: Canvas, chart: Chart, left: float, top: float, width: float, high: float) -> float:
    """Draw a chart's axes, their titles and its marks."""
    titles = len(wrap(chart.y.title, high + 30, SMALL))
    labels = max((width_of(label, SMALL) for _, label in chart.y.ticks), default=0)
    start, end, top = left + 16 * titles + max(labels, 24) + 12, left + width - 16, top + 10
    bottom = top + high

    def at(x: float, y: float) -> Point:
        across, up = chart.x.place(x) / 100, chart.y.place(y) / 100
        return start + across * (end - start), bottom - up * high

    for value, label in chart.y.ticks:
        y = at(0, value)[1]
        canvas.strokes.append(Stroke(trace([[(start, y), (end, y)]]), RULE if value else GREY))
        canvas.write(Text(start - 6, y, label, SMALL, "end"))
    frame: list[list[Point]] = [[(start, top), (start, bottom), (end, bottom)]]
    for value, label in chart.x.ticks:
        x = at(value, 0)[0]
        frame.append([(x, bottom), (x, bottom + 4)])
        canvas.write(Text(x, bottom + 14, label, SMALL, "middle"))
    canvas.strokes.append(Stroke(trace(frame), INK))
    upright = Text(left + 7, top + high / 2, chart.y.title, SMALL, "middle", upright=True)
    canvas.write(upright, high + 30)
    for place, mark in enumerate(chart.marks):
        if isinstance(mark, Bars):
            corners = ((at(a, c), at(b, d)) for a, b, c, d in mark.boxes() if d > c)
            boxes = [(low[0], up[0], low[1], up[1]) for low, up in corners]
            canvas.bars(boxes, mark.colour, solid=mark.solid)
            continue
        spans = [[(at(x, low), at(x, up)) for x, low, up in band] for band in mark.bands()]
        points = [at(*point) for point in mark.points()]
        if isinstance(mark, Line):
            outlines = ([low for low, _ in own] + [up for _, up in own[::-1]] for own in spans)
            canvas.strokes.append(Stroke(trace(outlines), fill=mark.colour, opacity=0.16))
            _line(canvas, mark, [[at(*point) for point in run] for run in mark.lines()])
            # Staggered, so that the markers of lines that coincide do not hide each other.
            stride = max(len(points) // MARKERS, 1)
            first = stride * (place + 1) // (len(chart.marks) + 1)
            points = points[first::stride] if _is_marked(mark, chart.marks) else []
        else:
            whiskers = trace(span for own in spans for span in own)
            canvas.strokes.append(Stroke(whiskers, mark.colour, 1.2))
        if len(points) > MANY_POINTS:  # They would overlap, but for those at the ends.
            points = [*points[:4], *points[4:-4:3], *points[-4:]]
        for x, y in points:
            canvas.marker(x, y, mark.colour)
    # A title that is a list breaks between its items.
    y, room, title = bottom + 26, end - start + 24, chart.x.title
    for part in title.split(" · ") if width_of(title, SMALL) > room else [title]:
        y += canvas.write(Text((start + end) / 2, y + 7, part, SMALL, "middle"), room)
    return y


def ranking(canvas: Canvas, shown: Ranking, left: float, top: float, width: float) -> float:
    """Draw a row for each named value, over one axis."""
    named = (width_of(words) for row in shown.rows for words in (row.label, row.note))
    room = min(max(named), 0.42 * width) + 1
    start, end = left + room + 18, left + width - max(width_of(r.text) for r in shown.rows) - 22

    def across(value: float) -> float:
        return start + shown.axis.place(value) / 100 * (end - start)

    y, beneath = top, len(canvas.strokes)
    for row in shown.rows:
        taken = canvas.write(Text(left, y + 13, row.label), room)
        taken += canvas.write(Text(left, y + 11 + taken, row.note, 11, colour=MUTED), room)
        middle, y = y + 4 + taken / 2, y + taken + 8
        canvas.write(Text(left + width, middle, row.text, anchor="end"))
        if row.value is None or not isfinite(row.value):
            continue
        if shown.bars:
            canvas.bars([(across(0), across(row.value), middle - 7, middle + 7)], row.colour)
            continue
        if row.lower is not None and row.upper is not None and isfinite(row.lower):
            span = [(across(row.lower), middle), (across(row.upper), middle)]
            canvas.strokes.append(Stroke(trace([span]), row.colour, 1.8))
        canvas.marker(across(row.value), middle, row.colour)
    rules = [[(across(value), top), (across(value), y + 4)] for value, _ in shown.axis.ticks]
    grid = [Stroke(trace(rules), RULE), Stroke(trace([[(start, y), (end, y)]]), INK)]
    if shown.reference is not None:
        x = across(shown.reference)
        grid.append(Stroke(trace([[(x, top), (x, y)]]), MUTED, dash="4 3"))
    canvas.strokes[beneath:beneath] = grid
    for value, label in shown.axis.ticks:
        canvas.write(Text(across(value), y + 14, label, SMALL, "middle"))
    title = Text((start + end) / 2, y + 33, shown.axis.title, SMALL, "middle")
    return y + 26 + canvas.write(title, end - start)


def _line(canvas: Canvas, line: Line, runs: Sequence[Sequence[Point]]) -> None:
    width, dash = (1.1, "4 3") if line.dashed else (2, DASHES.get(line.colour, ""))
    canvas.strokes.append(Stroke(trace(runs), line.colour, width, dash))


def _is_marked(mark: Series | Bars, marks: Sequence[Series | Bars]) -> bool:
    """Say whether a line gets markers: among others, and where they cannot pass for data."""
    lines = [each for each in marks if isinstance(each, Line) and not each.dashed]
    has_data = any(isinstance(each, Points) and each.label for each in marks)
    return any(mark is line for line in lines) and len(lines) > 1 and not has_data
