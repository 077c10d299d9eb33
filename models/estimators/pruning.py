"""Correlation pruning as an estimator."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from riskward.models.estimators.base import Features, Selector
from riskward.models.preprocessing.pruning import uncorrelated


class CorrelationPruner(Selector):
    """A selector that keeps one of two numbers whose absolute correlation is above `threshold`.

    It is the one that `prefer` lists first, by name or position; else the one that tells the
    classes apart better.
    """

    def __init__(self, threshold: float = 0.8, prefer: Sequence[str | int] = ()) -> None:
        self.threshold = threshold
        self.prefer = prefer

    def fit(self, X: Features, y: ArrayLike | None = None) -> Self:
        """Compare each two features over the records that have both."""
        if not 0 < self.threshold <= 1:
            raise ValueError(f"threshold is {self.threshold}; give a number above 0, at most 1.")
        sample = self._sample(X, y)
        places = {key: at for at, name in enumerate(self.encoding_.names) for key in (at, name)}
        if unknown := [key for key in self.prefer if key not in places]:
            raise ValueError(f"prefer names {unknown}, which X does not have.")
        kept = uncorrelated(sample, self.threshold, [places[key] for key in self.prefer])
        self.support_ = np.isin(np.arange(sample.width), kept)
        return self
