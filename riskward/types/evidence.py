"""What happened around the day on which an alert says that something changed."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Measure = Literal["mean", "spread", "missing", "level", "positive"]
"""A feature's mean or standard deviation, or the share that is missing, of a level, or positive."""


@dataclass(frozen=True)
class Stretch:
    """The sums of a value over the records of some days. For a share, the value is 0 or 1."""

    first: date
    last: date
    records: int
    total: float
    squares: float
    expected: float
    """For results, the sum of the risks that were given."""

    def joined(self, other: "Stretch") -> "Stretch":
        """Return the sums over the days of both."""
        return Stretch(
            min(self.first, other.first),
            max(self.last, other.last),
            self.records + other.records,
            self.total + other.total,
            self.squares + other.squares,
            self.expected + other.expected,
        )


@dataclass(frozen=True)
class Correction:
    """A model that took over in answer to a change, and what it did to the people on the list."""

    made_on: date
    odds_factor: float | None
    """What it did to the average record's odds. None for a model that was fitted afresh."""
    applies_from: date | None
    moved_up: int
    moved_down: int


@dataclass(frozen=True)
class Evidence:
    """What a dated alert rests on, and what has been done about it."""

    since: date
    measure: Measure
    history: tuple[Stretch, ...]
    """In order of time. None of them spans the day of the change."""
    results: Stretch | None
    """Those since the change, from days whose results are all in."""
    corrections: tuple[Correction, ...]
