"""Drawings without axes: the flow of participants, and shaded matrices."""

from collections.abc import Sequence
from typing import NamedTuple

from riskward.reports.charts.palette import INK, SKY
from riskward.reports.study.canvas import Canvas, Stroke, Text, trace, width_of

PAD = 9
MAX_NAME = 190
"""The width at which a matrix's names wrap."""


class Stage(NamedTuple):
    """A row of boxes in a flow, and what was left out on the way to it."""

    boxes: Sequence[str]
    left_out: Sequence[str] = ()


class Flow(NamedTuple):
    """Stages from the top down."""

    stages: Sequence[Stage]

    def draw(self, canvas: Canvas, left: float, top: float, width: float) -> float:
        """Draw it, and return where it ends."""
        y, spine, wide = top + 2, left + 0.25 * width, 0.48 * width
        for at, (boxes, left_out) in enumerate(self.stages):
            start = y
            if left_out:
                y = _box(canvas, left_out, left + width - wide, y + 12, wide)
                _arrow(canvas, spine, (start + 12 + y) / 2, left + width - wide, None)
            y += 34 if at else 0
            lefts = [spine - wide / 2, left + width - wide][: len(boxes)]
            for x in lefts if at else ():
                branch = [(spine, start), (spine, y - 20), (x + wide / 2, y - 20)]
                canvas.strokes.append(Stroke(trace([branch]), INK))
                _arrow(canvas, x + wide / 2, y - 20, None, y)
            y = max(_box(canvas, [box], x, y, wide) for box, x in zip(boxes, lefts, strict=True))
        return y + 4


class Matrix(NamedTuple):
    """Cells that each give their value in words, so that their shading only helps."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[tuple[str, float]]]
    """Each cell's words, and its shade from 0 to 1. A row may end early."""

    def draw(self, canvas: Canvas, left: float, top: float, width: float) -> float:
        """Draw it, and return where it ends."""
        room = min(max(width_of(name, 12) for name in self.rows), MAX_NAME) + 1
        start = left + room + 8
        wide = min((left + width - start) / len(self.columns), 190)
        high, size = (64, 13) if wide > 100 else (26, min(wide / 2.9, 12))
        for at, name in enumerate(self.columns):
            canvas.write(Text(start + (at + 0.5) * wide, top + 10, name, 12, "middle"), wide)
        y = top + 22
        for name, cells in zip(self.rows, self.cells, strict=True):
            taken = max(high, canvas.write(Text(left, y + high / 2, name, 12), room) + 8)
            for at, (words, shade) in enumerate(cells):
                x = start + at * wide
                box = f"M{x:.1f} {y:.1f}h{wide - 1:.1f}v{taken - 1:.1f}h{1 - wide:.1f}z"
                canvas.strokes.append(Stroke(box, fill=SKY, opacity=round(0.06 + 0.94 * shade, 2)))
                canvas.write(Text(x + wide / 2, y + taken / 2, words, size, "middle"))
            y += taken
        return y + 4


class Diagram(NamedTuple):
    """A drawing under its sentence, like a `Figure`."""

    takeaway: str
    drawing: Flow | Matrix
    note: str = ""


def _box(canvas: Canvas, lines: Sequence[str], left: float, top: float, width: float) -> float:
    y = top + PAD
    for line in lines:
        y += canvas.write(Text(left + PAD, y + 9, line), width - 2 * PAD)
    corners = [(left, top), (left + width, top), (left + width, y + PAD), (left, y + PAD)]
    canvas.strokes.append(Stroke(trace([corners]) + "z", INK))
    return y + PAD


def _arrow(canvas: Canvas, x: float, y: float, to_x: float | None, to_y: float | None) -> None:
    """Draw an arrow to the right, or down."""
    end = (to_x or x, to_y or y)
    canvas.strokes.append(Stroke(trace([[(x, y), end]]), INK))
    head = "l-7-4v8z" if to_x else "l-4-7h8z"
    canvas.strokes.append(Stroke(trace([[end]]) + head, fill=INK))
