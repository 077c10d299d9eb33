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
    """A set of labelled records, with a row for each record and a column for each feature."""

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
        """Return the number of features."""
        return len(self.levels)

    @property
    def prevalence(self) -> float:
        """Return the weighted share of positives."""
        return float(np.average(self.labels, weights=self.weights))

    @property
    def log_odds(self) -> float:
        """Return the log odds of the prevalence."""
        return float(np.log(self.prevalence / (1 - self.prevalence)))

    def rows(self, rows: Indices) -> Self:
        """Return only these records. Columns stay contiguous, as most work goes by column."""
        return replace(
            self,
            values=self.values.T.take(rows, axis=1).T,
            labels=self.labels[rows],
            weights=self.weights[rows],
            persons=self.persons[rows],
        )

    def subsample(self, most: int) -> Self:
        """Return at most `most` evenly spaced records of each class, weighted to stand for all."""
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
        """Return only these features."""
        if columns == list(range(self.width)):
            return self
        return replace(self, values=self.values.T[columns].T, levels=self.levels[columns])


def effective_weights(weights: Floats, labels: Flags) -> Floats:
    """Scale the weights to count the records that were seen, and not those they stand for.

    Penalties and smoothing are measured in records. On this scale, the variance that a weighted
    likelihood implies for the prevalence is its true one.
    """
    surprise = weights * (labels - np.average(labels, weights=weights)) ** 2
    return weights * float(surprise.sum() / (surprise @ weights))


def sorted_present(values: Floats) -> Floats:
    """Return the values that are not missing, sorted."""
    ordered = np.sort(values)
    return ordered[: ordered.searchsorted(np.nan)]


def count_distinct(values: Floats | Indices) -> int:
    """Count the distinct values, many times faster than `np.unique` would."""
    ordered = np.sort(values)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))
