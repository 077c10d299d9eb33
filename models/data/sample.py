"""Labelled records in the one form that all fitting code takes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Sample:
    """Records as rows and features as columns."""

    values: Floats
    """A number as it is, a category as its level's index, and NaN for missing."""
    levels: Indices
    """For each column, how many levels it has; 0 for a number."""
    labels: Flags
    weights: Floats
    persons: Indices

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def width(self) -> int:
        """The number of features."""
        return len(self.levels)

    @property
    def prevalence(self) -> float:
        """The weighted share of positives."""
        return float(np.average(self.labels, weights=self.weights))

    def rows(self, rows: Indices) -> Self:
        """Only these records. Each column stays contiguous, as most work goes column by column."""
        return replace(
            self,
            values=self.values.T.take(rows, axis=1).T,
            labels=self.labels[rows],
            weights=self.weights[rows],
            persons=self.persons[rows],
        )

    def thinned(self, most: int) -> Self:
        """At most this many evenly spaced records of each class, weighted to stand for all."""
        classes = [np.flatnonzero(~self.labels), np.flatnonzero(self.labels)]
        if max(map(len, classes)) <= most:
            return self
        kept = [
            rows[np.linspace(0, len(rows) - 1, min(len(rows), most), dtype=int)] for rows in classes
        ]
        thin = self.rows(np.sort(np.concatenate(kept)))
        scales = np.bincount(self.labels, self.weights) / np.bincount(thin.labels, thin.weights)
        return replace(thin, weights=thin.weights * scales[thin.labels.astype(np.intp)])

    def columns(self, columns: list[int]) -> Self:
        """Only these features."""
        if columns == list(range(self.width)):
            return self
        return replace(self, values=self.values.T[columns].T, levels=self.levels[columns])


def as_evidence(weights: Floats, labels: Flags) -> Floats:
    """The weights, scaled to count the records that were seen and not those that they stand for.

    Penalties and smoothing are measured in records. On this scale, the variance that a weighted
    likelihood implies for the prevalence is its true one.
    """
    surprise = weights * (labels - np.average(labels, weights=weights)) ** 2
    return weights * float(surprise.sum() / (surprise @ weights))


def in_order(values: Floats) -> Floats:
    """Those that are not missing, from the least to the greatest."""
    ordered = np.sort(values)
    return ordered[: ordered.searchsorted(np.nan)]


def count_distinct(values: Floats | Indices) -> int:
    """Many times faster than `np.unique`, which hashes, and imports NumPy's masked arrays."""
    ordered = np.sort(values)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))
