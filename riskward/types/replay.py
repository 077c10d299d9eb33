"""What would have happened, had the nights run all along."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

ASSUMED_LAG = 14
"""Days from a checkup to a result that has no date."""


class Event(NamedTuple):
    """An alert or a change of model during a replay."""

    night: date
    outcome: str | None
    what: str
    """An alert's severity and kind, or a model's change."""
    until: date | None
    """The night that an alert cleared."""
    detail: str


class Month(NamedTuple):
    """An outcome's figures for one month of a replay."""

    outcome: str
    period: date
    records: int
    prevalence: float | None
    observed_expected: float | None
    auc: float | None
    log_loss: float | None
    frozen_log_loss: float | None
    """Of the first model, had it never been replaced."""


class Overall(NamedTuple):
    """An outcome's log loss over a whole replay, with retraining and without."""

    outcome: str
    results: int
    log_loss: float
    frozen_log_loss: float


@dataclass(frozen=True)
class Replay:
    """The result of `riskward replay`."""

    nights: Sequence[date]
    assumed_lag: int | None
    """Days from a checkup to its result, where some result had no date."""
    events: Sequence[Event]
    months: Sequence[Month]
    overall: Sequence[Overall]
