"""Axes: where a value lies along one, and which values get a label."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor, isfinite, log, log10

from riskward.reports.i18n.translator import number

# Five labels fit side by side on a phone.
MAX_STEPS = 5
DOUBLING = log(2)


@dataclass(frozen=True)
class Axis:
    """A range of values, with the ticks that get a label."""

    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    title: str = ""

    def place(self, value: float) -> float:
        """Return a value's place, from 0 to 100. What lies beyond stays at the edge."""
        return round(min(max((value - self.low) / (self.high - self.low), 0), 1) * 100, 2)


def number_axis(
    values: Iterable[float | None], title: str = "", label: Callable[[float], str] = number
) -> Axis:
    """Return the shortest axis between round numbers that holds the values."""
    known = [value for value in values if value is not None and isfinite(value)] or [0]
    low, high = min(known), max(known)
    if high - low <= abs(high) * 1e-9:
        high = low + (abs(low) or 1)
    magnitude = 10.0 ** floor(log10((high - low) / MAX_STEPS))
    for step in (magnitude * factor for factor in (1, 2, 5, 10, 20)):
        # Rounded, so that 0.3 / 0.1 does not fall just short of 3.
        first, last = floor(round(low / step, 9)), ceil(round(high / step, 9))
        if last - first <= MAX_STEPS:
            break
    ticks = [float(f"{index * step:.12g}") for index in range(first, last + 1)]
    return Axis(ticks[0], ticks[-1], [(tick, label(tick)) for tick in ticks], title)


def percent_axis(shares: Iterable[float | None], title: str = "") -> Axis:
    """Return an axis of percents from zero, so that a small change looks small."""
    return number_axis([0, *shares], title, lambda share: f"{share * 100:g}%")


def odds_axis(logits: Sequence[float], label: Callable[[float], str], title: str = "") -> Axis:
    """Return an axis of logits, whose doublings and halvings are labelled by their factor."""
    low, high = floor(min(logits) / DOUBLING), ceil(max(logits) / DOUBLING)
    stride = ceil((high - low) / MAX_STEPS)
    ticks = [(at * DOUBLING, label(2.0**at)) for at in range(low, high + 1) if at % stride == 0]
    return Axis(low * DOUBLING, high * DOUBLING, ticks, title)


def month_axis(periods: Iterable[date]) -> Axis:
    """Return an axis of months at 0, 1, 2 and so on. The last always has its label."""
    labels = [f"{period:%Y-%m}" for period in periods]
    stride = ceil(len(labels) / (MAX_STEPS - 1)) or 1
    ticks = [(index, labels[index]) for index in range(len(labels) - 1, -1, -stride)]
    return Axis(-0.5, max(len(labels), 1) - 0.5, ticks[::-1])


def day_axis(first: date, last: date) -> Axis:
    """Return an axis of days, whose values are their ordinals."""
    low, high = first.toordinal(), last.toordinal()
    days = range(high, low - 1, -((high - low) // 2 or 1))
    ticks = [(day, f"{date.fromordinal(day)}") for day in reversed(days)]
    margin = (high - low) / 12 + 0.5
    return Axis(low - margin, high + margin, ticks)
