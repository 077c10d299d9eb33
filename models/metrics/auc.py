"""The area under the ROC curve: weighted, with DeLong's error, or for many columns at once."""

import numpy as np

from riskward.models.data.sample import Flags, Floats, Indices, Sample


def auc(scores: Floats, labels: Flags, weights: Floats) -> float:
    """Return the chance that a positive scores above a negative, a tie counting half."""
    return float(np.average(placements(scores, labels, weights)[labels], weights=weights[labels]))


def placements(scores: Floats, labels: Flags, weights: Floats) -> Floats:
    """Return each record's share of the other class that it is ranked rightly against."""
    _, rank = np.unique(scores, return_inverse=True)
    beaten = []
    for members in (~labels, labels):
        tied = np.bincount(rank, weights * members)
        beaten.append(((tied.cumsum() - tied / 2) / tied.sum())[rank])
    placed: Floats = np.where(labels, beaten[0], 1 - beaten[1])
    return placed


def auc_influences(scores: Floats, labels: Flags, weights: Floats) -> tuple[float, Floats]:
    """Return the AUC, and how much each record adds to it or takes from it (DeLong, 1988)."""
    shares = weights / np.where(labels, weights @ labels, weights @ ~labels)
    placed = placements(scores, labels, weights)
    area = float(np.average(placed[labels], weights=weights[labels]).clip(0, 1))
    return area, shares * (placed - area)


def delong(
    scores: Floats, labels: Flags, weights: Floats, persons: Indices | None = None
) -> tuple[float, float]:
    """Return the AUC and DeLong's standard error, with a person's records as one cluster."""
    area, influences = auc_influences(scores, labels, weights)
    if persons is not None:
        _, person = np.unique(persons, return_inverse=True)
        influences = np.bincount(person, influences).astype(float)
    return area, float(np.linalg.norm(influences))


def quick_aucs(scores: Floats, labels: Flags, weights: Floats) -> Floats:
    """Return the AUC of each row of scores, taken at single precision.

    The label rides in each score's last bit, so a plain sort yields the positives' ranks. The
    second pass flips that bit, which breaks every tie the other way.
    """
    if np.ptp(weights[labels]) or np.ptp(weights[~labels]):
        return np.array([auc(row, labels, weights) for row in scores.astype(np.float32)])
    positives = np.count_nonzero(labels)
    ranks = np.arange(len(labels), dtype=np.float64)
    keys = scores.astype(np.float32, order="C").view(np.int32)
    keys &= ~1
    keys |= labels
    rank_sums = []
    for _ in range(2):
        keys.view(np.float32).sort()
        rank_sums.append((keys & 1) @ ranks)
        keys ^= 1
    pairs = positives * (len(labels) - positives)
    aucs: Floats = (rank_sums[0] + ranks.sum() - rank_sums[1] - positives * (positives - 1)) / 2
    return aucs / pairs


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
