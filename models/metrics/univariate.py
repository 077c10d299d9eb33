"""How well one column, by itself, tells the classes apart."""

import numpy as np

from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.metrics.auc import auc


def univariate_aucs(sample: Sample) -> Floats:
    """Return each column's AUC on the records that have it, in the direction that is above 0.5.

    A category ranks its levels by their share of positives, which flatters one with many.
    """
    aucs = np.full(sample.width, 0.5)
    for column, values in enumerate(sample.values.T):
        filled = ~np.isnan(values)
        scores, labels = values[filled], sample.labels[filled]
        if sample.levels[column]:
            levels = scores.astype(np.intp)
            scores = np.bincount(levels, labels)[levels] / np.bincount(levels)[levels]
        aucs[column] = auc_either_way(scores, labels)
    return aucs


def auc_either_way(scores: Floats, labels: Flags) -> float:
    """Return the AUC in the direction that is above 0.5, or 0.5 where there is none."""
    if labels.all() or not labels.any() or not np.ptp(scores):
        return 0.5
    return 0.5 + abs(auc(scores, labels, np.ones(len(labels))) - 0.5)
