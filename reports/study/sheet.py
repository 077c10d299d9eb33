"""A figure as an SVG file that stands alone: its title, legend, axes and note."""

from collections.abc import Sequence

from riskward.reports.charts.palette import MUTED
from riskward.reports.charts.shapes import Chart, Figure, Ranking
from riskward.reports.i18n.translator import Translator
from riskward.reports.rendering import render
from riskward.reports.study.canvas import CONTROL, HATCHES, Canvas, Text
from riskward.reports.study.diagrams import Diagram
from riskward.reports.study.plots import legend, plot, ranking

WIDTH = 680
"""At 96 to the inch this is 180 mm, a journal's full width, where the type is about 9 points."""
MARGIN = 14
INNER = WIDTH - 2 * MARGIN
COLUMNS = 3


def figure_svg(figure: Figure | Diagram, heading: str, say: Translator) -> str:
    """Return the file's text. `heading` says which study the figure is from."""
    canvas, drawing = Canvas(WIDTH), figure.drawing
    y = 10 + canvas.write(Text(MARGIN, 18, heading, 12, colour=MUTED), INNER)
    y += 10 + canvas.write(Text(MARGIN, y + 12, figure.takeaway, 15, bold=True), INNER)
    if isinstance(figure, Diagram):
        y = figure.drawing.draw(canvas, MARGIN, y, INNER)
    elif isinstance(drawing, Ranking):
        y = ranking(canvas, drawing, MARGIN, y, INNER)
    elif isinstance(drawing, Chart):
        y = legend(canvas, drawing.marks[::-1], MARGIN, y, INNER)
        y = plot(canvas, drawing, MARGIN, y, INNER, 1.5 * drawing.height)
    else:
        y = _multiples(canvas, drawing, y)  # type: ignore[arg-type]
    note = Text(MARGIN, y + 16, figure.note.replace("`", ""), 12, colour=MUTED)
    canvas.height = y + 16 + canvas.write(note, INNER)
    return _rendered(canvas, figure.takeaway, say, is_file=True)


def diagram_svg(diagram: Diagram, say: Translator) -> str:
    """Return a diagram's drawing alone, to be put into a page."""
    canvas = Canvas(WIDTH)
    canvas.height = diagram.drawing.draw(canvas, 1, 0, WIDTH - 2)
    return _rendered(canvas, diagram.takeaway, say, is_file=False)


def _multiples(canvas: Canvas, charts: Sequence[Chart], top: float) -> float:
    """Draw small charts in rows. A legend that they all share is given once."""
    is_shared = len({tuple(mark.label for mark in chart.marks) for chart in charts}) == 1
    top = legend(canvas, charts[0].marks, MARGIN, top, INNER) if is_shared else top
    width = INNER / min(max(len(charts), 2), COLUMNS)
    for first in range(0, len(charts), COLUMNS):
        row = [(MARGIN + at * width, each) for at, each in enumerate(charts[first:][:COLUMNS])]
        heads = []
        for left, chart in row:
            y = top + 6 + canvas.write(Text(left, top + 14, chart.title, bold=True), width - 10)
            heads.append(y if is_shared else legend(canvas, chart.marks, left, y, width - 10))
        top = max(plot(canvas, chart, left, max(heads), width, width / 2) for left, chart in row)
    return top


def _rendered(canvas: Canvas, title: str, say: Translator, *, is_file: bool) -> str:
    title = CONTROL.sub(" ", title)
    return render(
        "study_figure.svg.j2", say, canvas=canvas, title=title, hatches=HATCHES, is_file=is_file
    )
