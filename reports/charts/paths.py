"""A chart's marks as SVG path data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from riskward.reports.charts.shapes import Bars, Chart, Series

Point = tuple[float, ...]


@dataclass(frozen=True)
class Paths:
    """A chart's marks in whole units of a box."""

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
        return "".join("M" + " ".join(map(self._place, stroke)) for stroke in strokes)

    def _place(self, point: Point) -> str:
        right, down = self.chart.x.place(point[0]), 100 - self.chart.y.place(point[1])
        return f"{right * self.width / 100:.0f} {down * self.height / 100:.0f}"
