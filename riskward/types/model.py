"""What training takes and what it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from riskward.types.scorecard import Bounds, Cuts, Scorecard


@dataclass(frozen=True)
class Untested:
    """A sample of the records that have no result, and are not waiting for one."""

    features: pl.DataFrame
    days: NDArray[np.int64]
    weight: float
    """How many records each one stands for."""
    record_ids: pl.Series = field(default_factory=pl.Series)
    """Empty if the records are not a site's."""

    def since(self, day: int) -> "Untested":
        """Return those of this day and later."""
        later = self.days >= day
        record_ids = self.record_ids.filter(later) if len(self.record_ids) else self.record_ids
        return Untested(self.features.filter(later), self.days[later], self.weight, record_ids)


@dataclass(frozen=True)
class FoldChoices:
    """The further features that each fit chose, from the records that it learns from alone."""

    folds: NDArray[np.integer[Any]]
    by_fold: Sequence[Sequence[str]]
    """For the fit that holds each fold out."""
    final: Sequence[str]

    @property
    def names(self) -> list[str]:
        """Return the features that any fit chose."""
        return sorted(set(self.final).union(*self.by_fold))


@dataclass(frozen=True)
class TrainingSet:
    """A set of records with a result, in an order that depends on their content alone."""

    features: pl.DataFrame
    """Not clipped. Numbers are Float64, categories are String, and null is missing."""
    labels: NDArray[np.int8]
    persons: NDArray[np.int64]
    """Equal for the records of one person, who is never on both sides of a fold."""
    weights: NDArray[np.float64]
    """How many records each one stands for."""
    bounds: Mapping[str, Bounds]
    """From SQL, over all these records, for the final fit. Folds learn their own."""
    records_a_day: float | None = None
    """How many checkups the site sees, for the capacity policy. None without dates."""
    untested: Untested | None = None
    """The others of the same time, whom the weights do not stand for."""
    choices: FoldChoices | None = None
    """Which of the history features among `features` each fit may use."""


@dataclass(frozen=True)
class Validation:
    """A model's quality on records that it had not seen. The interval is 95%."""

    auc: float
    auc_lower: float
    auc_upper: float
    log_loss: float
    brier: float


@dataclass(frozen=True)
class TrainedModel:
    """A model, with all that is stored of it."""

    method: str
    scorecard: Scorecard
    bounds: Mapping[str, Bounds]
    cuts: Cuts
    validation: Validation
    folds: NDArray[np.int16]
    """For each training record, the fold that held it out, from 1."""
    held_out_risks: NDArray[np.float64]
    """For each training record, its calibrated risk while it was held out."""
    members: Mapping[str, float]
    """The weight of each member of a blend."""
    selected: tuple[str, ...]
    """The features that selection chose, in the order that it chose them."""
    left_out: Mapping[str, str]
    """The features that the model does not use, each with the reason."""
    prevalence: float
    """The share of positives among everyone."""
    tested_share: float = 1.0
    untested_differ: Mapping[str, str] = field(default_factory=dict)
    """The features in which the untested differ from the tested, and how."""
