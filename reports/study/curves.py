"""The ROC, calibration and decision curves of some methods, of which the first is the best."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from math import isfinite, nan

from riskward.reports.charts.axes import number_axis, percent_axis
from riskward.reports.charts.palette import SERIES
from riskward.reports.charts.shapes import Chart, Figure, Line, Points, guide, with_intervals
from riskward.reports.i18n.translator import Translator
from riskward.reports.study.methods import DRAWN, decimals
from riskward.types.study import MethodResult

HEIGHT = 260


def curves_of(ranked: Sequence[MethodResult], say: Translator) -> dict[str, Figure]:
    """Draw all three, under their names."""
    return {draw.__name__: draw(ranked, say) for draw in (roc, calibration, net_benefit)}


def roc(ranked: Sequence[MethodResult], say: Translator) -> Figure:
    """Draw the best methods' ROC curves."""
    found = max(found for alarms, found in ranked[0].curves.roc if alarms <= 0.2 + 1e-9)
    takeaway = say("study.roc.takeaway", name=ranked[0].name, found=found)
    x, y = (percent_axis([1], say(f"study.roc.{side}")) for side in "xy")
    marks = [
        guide([0, 1], [0, 1], say("study.roc.chance")),
        *_lines(ranked, lambda method: method.curves.roc),
    ]
    return Figure(takeaway, Chart(x, y, marks, takeaway, HEIGHT), say("study.roc.note"))


def calibration(ranked: Sequence[MethodResult], say: Translator) -> Figure:
    """Draw the best methods' smoothed calibration, with a band and groups for the very best."""
    leader = ranked[0]
    slope, ratio = leader.metrics["calibration_slope"], leader.metrics["observed_expected"]
    takeaway = say(
        f"study.calibration.{'takeaway' if isfinite(slope.value) else 'no_slope'}",
        name=leader.name,
        ratio=decimals(ratio.value, 2),
        slope=decimals(slope.value, 2),
    )
    *lines, best = _lines(ranked, lambda m: [(risk, at.value) for risk, at in m.curves.smoothed])
    _, lower, upper = with_intervals([rate for _, rate in leader.curves.smoothed])
    lines.append(replace(best, lower=lower, upper=upper))
    risks, rates = zip(*leader.curves.calibration, strict=True)
    extent = [*risks, *(rate.upper for rate in rates), *best.xs, *best.ys]
    x, y = (percent_axis(extent, say(f"study.calibration.{side}")) for side in "xy")
    marks = [
        guide([0, x.high], [0, x.high], say("study.calibration.perfect")),
        Points(
            risks, *with_intervals(rates), label=say("study.calibration.groups", name=leader.name)
        ),
        *(_within(line, x.high) for line in lines),
    ]
    return Figure(takeaway, Chart(x, y, marks, takeaway, HEIGHT), say("study.calibration.note"))


def net_benefit(ranked: Sequence[MethodResult], say: Translator) -> Figure:
    """Draw decision curves, beside testing everyone and no one."""
    cuts, benefits, everyone = zip(*ranked[0].curves.net_benefit, strict=True)
    prevalence = everyone[0]
    margin = prevalence / 100
    ahead = [b > max(e, 0) + margin for b, e in zip(benefits, everyone, strict=True)]
    first, last = _longest_stretch(ahead)
    takeaway = say(
        f"study.benefit.{'ahead' if last > first else 'never'}",
        name=ranked[0].name,
        low=cuts[first],
        high=cuts[last],
    )
    x = percent_axis(cuts, say("study.benefit.x"))
    y = number_axis([0, 100 * prevalence], say("study.benefit.y"))
    y = replace(y, low=-y.high / 8)

    def drawn(values: Sequence[float]) -> list[tuple[float, float]]:
        """Scale to 100 people. A line ends where it leaves the chart, not along its edge."""
        heights = (100 * value if 100 * value >= y.low else nan for value in values)
        return list(zip(cuts, heights, strict=True))

    marks = [
        guide(cuts, [height for _, height in drawn(everyone)], say("study.benefit.everyone")),
        *_lines(ranked, lambda method: drawn([own for _, own, _ in method.curves.net_benefit])),
    ]
    return Figure(takeaway, Chart(x, y, marks, takeaway, HEIGHT), say("study.benefit.note"))


def _within(line: Line, top: float) -> Line:
    """End a line where it leaves a square chart, so that it does not run along the edge."""
    pairs = zip(line.xs, line.ys, strict=True)
    return replace(line, ys=[y if max(x, y or 0) <= top else None for x, y in pairs])


def _longest_stretch(flags: Sequence[bool]) -> tuple[int, int]:
    """Return the first and the last place of the longest run of true flags."""
    runs = [list(run) for flag, run in groupby(range(len(flags)), flags.__getitem__) if flag]
    longest = max(runs, key=len, default=[0])
    return longest[0], longest[-1]


def _lines(
    ranked: Sequence[MethodResult], points: Callable[[MethodResult], Sequence[tuple[float, float]]]
) -> list[Line]:
    """Return a line for each of the best methods. The very best is last, and so on top."""
    return [
        Line(
            [x for x, _ in points(method)],
            [y for _, y in points(method)],
            label=method.name,
            colour=colour,
        )
        for method, colour in zip(ranked, SERIES[:DRAWN], strict=False)
    ][::-1]
