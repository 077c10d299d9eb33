"""How well one column, by itself, tells the classes apart."""

from typing import Literal, NamedTuple

import numpy as np

from riskward.models.auc import auc
from riskward.models.sample import Flags, Floats, Sample, count_distinct

LEAK = 0.995
"""No routine measurement separates this well. The result itself, or a consequence of it, does."""
ENOUGH = 10
"""Records in each class, and for each level. With fewer, chance can separate perfectly."""


class Leak(NamedTuple):
    """A column that gives the result away, by its values or by being filled at all."""

    column: int
    by: Literal["values", "filled"]
    auc: float


def lone_aucs(sample: Sample) -> Floats:
    """Each column's AUC on the records that have it, in the direction that is above 0.5.

    A category ranks its levels by their share of positives, which flatters one with many.
    """
    aucs = np.full(sample.width, 0.5)
    for column, values in enumerate(sample.values.T):
        filled = ~np.isnan(values)
        scores, labels = values[filled], sample.labels[filled]
        if sample.levels[column]:
            levels = scores.astype(np.intp)
            scores = np.bincount(levels, labels)[levels] / np.bincount(levels)[levels]
        aucs[column] = _either_way(scores, labels)
    return aucs


def find_leaks(sample: Sample) -> list[Leak]:
    """The columns that separate the classes almost perfectly, on enough records."""
    leaks = []
    for column, (values, area) in enumerate(zip(sample.values.T, lone_aucs(sample), strict=True)):
        filled = ~np.isnan(values)
        levels = count_distinct(values[filled]) if sample.levels[column] else 1
        if area >= LEAK and _enough(sample.labels[filled]) and filled.sum() >= ENOUGH * levels:
            leaks.append(Leak(column, "values", float(area)))
        elif _enough(sample.labels) and (area := _either_way(filled * 1.0, sample.labels)) >= LEAK:
            leaks.append(Leak(column, "filled", area))
    return leaks


def _enough(labels: Flags) -> bool:
    return bool(min(labels.sum(), (~labels).sum()) >= ENOUGH)


def _either_way(scores: Floats, labels: Flags) -> float:
    if labels.all() or not labels.any() or not np.ptp(scores):
        return 0.5
    return 0.5 + abs(auc(scores, labels, np.ones(len(labels))) - 0.5)
