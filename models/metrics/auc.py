"""The area under the ROC curve: exact and weighted, or quick for many candidates at once."""

import numpy as np

from riskward.models.data.sample import Flags, Floats, Indices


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
