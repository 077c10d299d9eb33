"""A chart's marks as SVG path data. A site keeps a page a night, so every byte is spared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from riskward.reports.charts.shapes import Bars, Chart, Series

Point = tuple[float, ...]


@dataclass(frozen=True)
class Paths:
    """A chart's marks in whole units of a box, with each step relative to the last."""

    chart: Chart
    width: int
    height: int

    def rules(self, *, zero: bool) -> str:
        """Return the grid lines across the plot: the one at zero, or all the others."""
        x, ticks = self.chart.x, self.chart.y.ticks
        return self._trace([(x.low, y), (x.high, y)] for y, _ in ticks if (y == 0) == zero)

    def boxes(self, bars: Bars) -> str:
        """Return the outlines of some bars."""
        return self._trace(
            [(left, bottom), (left, top), (right, top), (right, bottom)]
            for left, right, bottom, top in bars.boxes()
            if top > bottom
        )

    def lines(self, series: Series) -> str:
        """Return the lines through a series' values."""
        return self._trace(series.lines())

    def bands(self, series: Series) -> str:
        """Return the outlines of a series' intervals."""
        return self._trace(
            [(x, lower) for x, lower, _ in band] + [(x, upper) for x, _, upper in reversed(band)]
            for band in series.bands()
        )

    def dots(self, series: Series) -> str:
        """Return strokes of no length, whose round ends stay round when the box is stretched."""
        return self._trace([point, point] for point in series.points())

    def whiskers(self, series: Series) -> str:
        """Return an upright stroke for each of a series' intervals."""
        return self._trace(
            [(x, lower), (x, upper)] for band in series.bands() for x, lower, upper in band
        )

    def _trace(self, strokes: Iterable[Sequence[Point]]) -> str:
        steps, pen_x, pen_y, last = [], 0, 0, ""
        for stroke in strokes:
            for index, point in enumerate(stroke):
                x = round(self.chart.x.place(point[0]) * self.width / 100)
                y = round((100 - self.chart.y.place(point[1])) * self.height / 100)
                right, down = x - pen_x, y - pen_y
                if index == 0:
                    command, numbers = "m", f"{right} {down}"
                elif right and down:
                    command, numbers = "l", f"{right} {down}"
                else:
                    command, numbers = ("v", f"{down}") if down else ("h", f"{right}")
                # Numbers with no command continue a line.
                steps.append((" " if command == "l" and last in "ml" else command) + numbers)
                pen_x, pen_y, last = x, y, command
        return "".join(steps).replace(" -", "-")
