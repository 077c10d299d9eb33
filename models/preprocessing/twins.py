"""Find features that repeat another, such as one test in two units."""

from collections.abc import Sequence

import numpy as np

from riskward.models.data.sample import Floats, Sample, count_distinct
from riskward.models.preprocessing.pruning import correlations

TWIN_CORRELATION = 0.995
"""Two different measurements do not agree this well, both in their values and in their ranks."""
ROUNDED_CORRELATION = 0.98
"""Rounding can lower twins' correlation to this, but never puts two records in opposite orders."""
MIN_PAIRS = 20
"""Fewer records with both values may line up by chance."""
MAX_LOST = 0.1
"""A twin stays if it is the only value of more than this share of the records that have either."""
RECORDS_PER_CLASS = 500
"""So many are enough to tell which pairs deserve a look at all the records."""


def without_twins(sample: Sample, preferred: Sequence[int] = ()) -> list[int]:
    """Return the columns that remain when one of each two twins goes.

    A preferred column stays first, then the one with more values, then the less rounded one.
    A category of two levels counts as a number.
    """
    some = sample.subsample(RECORDS_PER_CLASS).values
    alike = np.abs(correlations(np.where(sample.levels > 2, np.nan, some))) > ROUNDED_CORRELATION
    np.fill_diagonal(alike, False)
    columns = sample.values.T

    def merit(column: int) -> tuple[bool, int, int]:
        known = columns[column][~np.isnan(columns[column])]
        return column in preferred, len(known), count_distinct(known)

    paired = np.flatnonzero(alike.any(axis=0)).tolist()
    kept: list[int] = []
    for column in sorted(paired, key=merit, reverse=True):
        if not any(alike[column, k] and _repeats(columns[column], columns[k]) for k in kept):
            kept.append(column)
    return sorted({*range(sample.width)} - {*paired} | {*kept})


def _repeats(values: Floats, kept: Floats) -> bool:
    """Say whether the values add next to nothing to those that are kept."""
    filled, has_kept = ~np.isnan(values), ~np.isnan(kept)
    both = filled & has_kept
    if both.sum() < MIN_PAIRS or (filled & ~has_kept).sum() > MAX_LOST * (filled | has_kept).sum():
        return False
    first, second = values[both], kept[both]
    r = _correlation(first, second)
    second = second * np.sign(r)
    order = np.argsort(first)
    rises = np.flatnonzero(np.diff(first[order]))
    highest = np.maximum.accumulate(second[order])[rises]
    lowest_after = np.minimum.accumulate(second[order][::-1])[::-1][rises + 1]
    # Two flags are in step whenever one implies the other, which does not make them twins.
    if len(rises) > 1 and (highest <= lowest_after).all():
        return bool(abs(r) >= ROUNDED_CORRELATION)
    return min(abs(r), _correlation(_ranks(first), _ranks(second))) >= TWIN_CORRELATION


def _ranks(values: Floats) -> Floats:
    """Return how many values are below each."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (counts.cumsum(dtype=float) - counts)[places]
    return ranks


def _correlation(first: Floats, second: Floats) -> float:
    first, second = first - first.mean(), second - second.mean()
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / scale) if scale else 0.0
