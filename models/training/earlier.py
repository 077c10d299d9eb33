"""Choose the history features that a model gets, once in each fold and once for the final fit."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from riskward.config.model import ModelSettings
from riskward.models.data.encoding import Encoding, encode_sample
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.folds import fewest_people, splits
from riskward.models.data.sample import Flags, Indices
from riskward.models.selection.additions import choose_additions
from riskward.models.training.crossfit import draw_folds, one_blas_thread
from riskward.types.model import FoldChoices, TrainingSet

RECORDS_PER_CLASS = 10_000
"""So many show any gain that is worth a feature, and only theirs need be computed."""


def choose_history(
    records: TrainingSet,
    settings: ModelSettings,
    read: Callable[[Indices], pl.DataFrame],
    sources: Mapping[str, str],
) -> FoldChoices | None:
    """Return what each fit chose from its own records, or None if none chose anything.

    `read` gives all the candidates of some of the records, by their rows. `sources` has the
    column that each one sums up.
    """
    labels = records.labels.astype(bool)
    rows = _some_rows(labels)
    frame = read(rows)
    if not frame.width or fewest_people(labels, records.persons) < 2:
        return None
    whole = group_copies(encode_sample(records.features, labels, records.persons)[0])
    folds = draw_folds(whole, settings.seed)
    sample, candidates = whole.rows(rows), Encoding.of(frame).encode(frame)
    families = [sources[name] for name in frame.columns]

    def choose(part: Indices) -> tuple[str, ...]:
        chosen = choose_additions(sample.rows(part), candidates.T.take(part, axis=1).T, families)
        return tuple(frame.columns[column] for column in chosen)

    parts = [np.flatnonzero(folds[rows] != fold) for fold in range(len(splits(folds)))]
    with one_blas_thread() as cores, ThreadPoolExecutor(cores) as pool:
        final, *by_fold = pool.map(choose, [np.arange(len(rows)), *parts])
    choices = FoldChoices(folds, by_fold, final)
    return choices if choices.names else None


def _some_rows(labels: Flags) -> Indices:
    classes = [np.flatnonzero(labels), np.flatnonzero(~labels)]
    spaced = [
        rows[np.linspace(0, len(rows) - 1, min(len(rows), RECORDS_PER_CLASS), dtype=int)]
        for rows in classes
    ]
    return np.sort(np.concatenate(spaced))
