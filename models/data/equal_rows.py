"""Keep equal rows in one fold, or a model would be tested on records that it has learned."""

from dataclasses import replace

import numpy as np
import polars as pl

from riskward.models.data.sample import Floats, Indices, Sample

MAX_SHARE = 0.2
"""A group with more of either class would not fit in one of five stratified folds."""


def group_copies(sample: Sample) -> Sample:
    """Return the sample with the people who share a copied row counted as one person.

    Rows are copies if all their features are equal, whatever their ids and results, unless they
    are so coarse that chance alone would repeat them in a table of this size.
    """
    if not sample.width:
        return sample
    hashes = pl.DataFrame(sample.values, orient="row").hash_rows()
    rows = np.flatnonzero(hashes.is_duplicated().to_numpy())
    if len(rows):
        rows = rows[len(sample) * _chances(sample.values, rows) < 1]
    if not len(rows):
        return sample
    _, person = np.unique(sample.persons, return_inverse=True)
    _, first, same = np.unique(hashes.to_numpy()[rows], return_index=True, return_inverse=True)
    group = _connected(person[rows], person[rows[first[same]]], person.max() + 1)[person]
    shares = [np.bincount(group, side) / side.sum() for side in (sample.labels, ~sample.labels)]
    fits = np.maximum(*shares)[group] <= MAX_SHARE
    return replace(sample, persons=np.where(fits, group, person))


def _chances(values: Floats, rows: Indices) -> Floats:
    """Return the chance of drawing each of these rows, column by column.

    A missing value counts for nothing, since whole panels of tests are missing together.
    """
    chances = np.ones(len(rows))
    for column in values.T:
        ordered, own = np.sort(column), column[rows]
        equal = ordered.searchsorted(own, "right") - ordered.searchsorted(own)
        chances *= np.where(np.isnan(own), 1, equal / max(ordered.searchsorted(np.nan), 1))
    return chances


def _connected(left: Indices, right: Indices, count: int) -> Indices:
    """Return, for each of `count` people, the first person to whom these pairs link them."""
    # Only a table that has copies pays for this import.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(left)), (left, right)), shape=(count, count))
    _, component = connected_components(links, directed=False)
    firsts: Indices = np.unique(component, return_index=True)[1][component]
    return firsts
