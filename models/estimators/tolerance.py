"""Tolerance search as an estimator."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from riskward.models.estimators.base import Features, Selector
from riskward.models.estimators.sequential import auc_criterion
from riskward.models.selection.tolerance import (
    REPEATS,
    ToleranceSearch,
    candidates_of,
    select_by_tolerance,
)


class ToleranceSelector(Selector):
    """Add and remove features in rounds, accepting any move that loses at most the tolerance.

    Moves are judged by the mean AUC of the estimator, `NaiveBayes()` by default, over `repeats`
    times 5 folds. `removing=False` and `tolerance=0` are the two ablations. After `fit`,
    `candidates_` holds the columns that LightGBM split on, which are all that were tried.
    """

    def __init__(
        self,
        estimator: Any = None,
        tolerance: float = 0.02,
        rounds: int = 10,
        removing: bool = True,
        repeats: int = REPEATS,
        random_state: int = 0,
    ) -> None:
        self.estimator = estimator
        self.tolerance = tolerance
        self.rounds = rounds
        self.removing = removing
        self.repeats = repeats
        self.random_state = random_state

    def fit(self, X: Features, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Select features. `groups` names each record's person, whom no fold divides."""
        if not (self.tolerance >= 0 and self.rounds >= 1 and self.repeats >= 1):
            raise ValueError("tolerance cannot be negative, and rounds and repeats start at 1.")
        sample = self._sample(X, y, groups=groups)
        self.candidates_ = candidates_of(sample)
        search = ToleranceSearch(self.tolerance, self.rounds, self.removing)
        criterion = partial(auc_criterion, self.estimator, self._decoded)
        chosen = select_by_tolerance(
            sample, criterion, self.random_state, search, self.repeats, self.candidates_
        )
        self.support_ = np.isin(np.arange(sample.width), chosen)
        return self
