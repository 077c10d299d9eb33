"""Stratified folds that never put one person on both sides."""

import numpy as np

from riskward.models.data.sample import Flags, Indices, count_distinct

Split = tuple[Indices, Indices]
"""The rows to train on, and the rows to test on."""


def assign_folds(labels: Flags, persons: Indices, count: int, seed: int = 0) -> Indices:
    """Return each record's fold, counted from 0.

    People are lined up by their positive records, then by their negative ones, then by chance,
    and dealt out in turn, so every fold gets its share of each kind.
    """
    _, person = np.unique(persons, return_inverse=True)
    records = np.bincount(person)
    positives = np.bincount(person, labels).astype(np.int64)
    kind = positives * (records.max() + 1) + records - positives
    shuffled = np.random.default_rng(seed).permutation(len(records))
    line = shuffled[np.argsort(-kind[shuffled], kind="stable")]
    folds = np.empty(len(records), dtype=np.int64)
    folds[line] = np.arange(len(records)) % count
    return folds[person]


def splits(folds: Indices) -> list[Split]:
    """Return one split for each fold, in which that fold is held out from the rest."""
    tests = (folds == fold for fold in np.flatnonzero(np.bincount(folds)))
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]


def fewest_people(labels: Flags, persons: Indices) -> int:
    """Count the people with the rarer result. No more folds than this can each hold both."""
    return min(count_distinct(persons[labels]), count_distinct(persons[~labels]))
