"""The words and strokes of a figure that stands alone. Its series differ in grey print too."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from riskward.reports.charts.palette import INK, SERIES

Point = tuple[float, ...]

SIZE = 13
LEADING = 1.35
DASHES = dict(
    zip(SERIES, ("", "9 4", "2 3", "11 3 2 3", "5 6", "10 3 2 3 2 3", "18 5", "2 7"), strict=True)
)
"""Each colour of a series has its own dash, marker and hatching."""
OUTLINES = (
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.4 4.2 7.4h-8.4z",
    "m0-4.6 4.2 4.6-4.2 4.6-4.2-4.6z",
)
HATCHES = ("M0 6 6 0", "M3 0v6", "M0 6 6 0M0 0 6 6", "M0 3h6", "M0 0 6 6", "M3 0v6M0 3h6", "M2 3h2")
WIDE = "\u1100-\u11ff\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef"
WORDS = re.compile(f"[{WIDE}][，。；：、）”]*|[^\\s{WIDE}+]*\\+|[^\\s{WIDE}]+[，。；：、）”]*|\\s+")
CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
"""XML allows none of these, even escaped."""


class Text(NamedTuple):
    """A line of text, centred in height on `y`."""

    x: float
    y: float
    words: str
    size: float = SIZE
    anchor: str = "start"
    bold: bool = False
    colour: str = INK
    upright: bool = False


class Stroke(NamedTuple):
    """A path, with its outline and its fill."""

    data: str
    colour: str = "none"
    width: float = 1
    dash: str = ""
    fill: str = "none"
    opacity: float = 1


@dataclass
class Canvas:
    """What `templates/study_figure.svg.j2` draws. Texts lie above strokes."""

    width: int
    height: float = 0
    texts: list[Text] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)

    def write(self, text: Text, room: float = 1e9) -> float:
        """Write a text, wrapped to this width from its place down, and return the height taken."""
        lines = wrap(text.words, room / (1.08 if text.bold else 1), text.size)
        step = text.size * LEADING
        for at, line in enumerate(lines):
            place = {"x": text.x + at * step} if text.upright else {"y": text.y + at * step}
            self.texts.append(text._replace(words=line, **place))  # type: ignore[arg-type]
        return len(lines) * step

    def marker(self, x: float, y: float, colour: str) -> None:
        """Draw a series' marker. Solid and hollow ones alternate."""
        at = SERIES.index(colour) if colour in SERIES else 0
        fill = "#fff" if (at + at // len(OUTLINES)) % 2 else colour
        data = trace([[(x, y)]]) + OUTLINES[at % len(OUTLINES)]
        self.strokes.append(Stroke(data, colour, 1.3, fill=fill))

    def bars(self, boxes: Iterable[Sequence[float]], colour: str, *, solid: bool = True) -> None:
        """Draw boxes from their left, right, bottom and top. Any later series' are hatched."""
        data = "".join(trace([[(a, c), (a, d), (b, d), (b, c)]]) + "z" for a, b, c, d in boxes)
        if colour in SERIES[1:]:
            self.strokes.append(Stroke(data, colour, fill=f"url(#hatch{SERIES.index(colour)})"))
        else:
            self.strokes.append(Stroke(data, fill=colour, opacity=1 if solid else 0.3))


def trace(strokes: Iterable[Sequence[Point]]) -> str:
    """Return path data for some runs of points."""
    return "".join("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in run) for run in strokes if run)


def width_of(words: str, size: float = SIZE) -> float:
    """Estimate a text's width in a sans-serif font, erring on the wide side."""
    wide, broad = len(re.findall(f"[{WIDE}mwMW%]", words)), len(re.findall("[A-LN-VX-Z]", words))
    return size * (wide + 0.72 * broad + 0.53 * (len(words) - wide - broad))


def wrap(words: str, room: float, size: float = SIZE) -> list[str]:
    """Break a text into lines: between words, within Chinese, and within too long a word."""
    lines = [""]
    for word in WORDS.findall(CONTROL.sub(" ", words)):
        for piece in [word] if width_of(word, size) <= room else word:
            if lines[-1] and width_of(lines[-1] + piece.rstrip(), size) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]
