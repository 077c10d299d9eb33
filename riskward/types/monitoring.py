"""What monitoring reads, and what it concludes. A day is a count from 1 January 1970."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from riskward.types.model import TrainedModel
from riskward.types.scorecard import Bounds, Cuts, Scorecard

Change = Literal["first", "imported", "keep", "intercept", "slope", "refit"]
EPOCH = date(1970, 1, 1)
SAMPLED_A_MONTH = 2500
"""Enough to place a feature's mean within 0.04 standard deviations, whatever the site's size."""
WATCHED_MONTHS = 37
"""Three years of seasons, and the month that is compared with them."""


def to_day(day: date) -> int:
    """Return a date as a count of days."""
    return (day - EPOCH).days


def to_date(day: int) -> date:
    """Return the date of a count of days."""
    return EPOCH + timedelta(int(day))


class Checkups(NamedTuple):
    """Records, with or without a result, in order of day."""

    days: NDArray[np.int64]
    features: pl.DataFrame
    record_ids: pl.Series | None = None


@dataclass(frozen=True)
class Results:
    """Results beside logits that were given without them, by day and at random within one."""

    days: NDArray[np.int64]
    logits: NDArray[np.floating[Any]]
    labels: NDArray[np.floating[Any]]
    weights: NDArray[np.floating[Any]]

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        """Read the columns day, logit, label and weight."""
        numbers = (frame[name].cast(pl.Float64).to_numpy() for name in ("logit", "label", "weight"))
        return cls(frame["day"].cast(pl.Int64).to_numpy(), *numbers)

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(self.days[part], self.logits[part], self.labels[part], self.weights[part])

    def since(self, day: int) -> Self:
        """Return the results from a day on."""
        return self[int(np.searchsorted(self.days, day)) :]


@dataclass(frozen=True)
class Incumbent:
    """The model in service, and what it has learned from."""

    scorecard: Scorecard
    bounds: Mapping[str, Bounds]
    cuts: Cuts
    auc: float
    records: int
    """How many records its terms were fitted on."""
    learned_through: int
    """The day of the newest result that it was fitted or corrected on."""
    shift_onset: int | None = None
    """The start of the last lasting shift that it allows for."""
    shift_results: int = 0
    """How many results since that shift its intercept rests on; 0 if it needs no refining."""

    @staticmethod
    def of(fit: TrainedModel, learned_through: int, shift_onset: int | None = None) -> "Incumbent":
        """Return a fitted model as it would serve."""
        scorecard, auc, records = fit.scorecard, fit.validation.auc, len(fit.held_out_risks)
        return Incumbent(
            scorecard, fit.bounds, fit.cuts, auc, records, learned_through, shift_onset
        )

    def allows_for(self, onset: int) -> bool:
        """Tell whether it was corrected on results from after a change that began on this day."""
        return self.shift_onset is not None and self.learned_through >= onset


class SuspectedOffset(NamedTuple):
    """What the logits need added, if a shift is in the laboratory and not in the people."""

    onset: int
    offset: float


class LatestBatch(NamedTuple):
    """A night's new records, as the model in service sees them."""

    records: int
    absent: Sequence[str]
    """Its features that none of the night's files had a column for."""
    unknown: Mapping[str, int]
    """By feature, the records with a level that it does not know."""


class ResultSupply(NamedTuple):
    """How many results have come in to judge the scores by."""

    awaited: bool
    """Whether any record has come since the first model, so that there is something to judge."""
    arrived: int
    """In the four weeks up to the latest result; 0 if that is long ago."""
    audited: int | None = None
    """The audit sample's results in the latest year; None if testing is not partial."""
    began_on: date | None = None
    """The night of the first model, while that is under four weeks ago."""
