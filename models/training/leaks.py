"""Find the columns that follow from the result, and so would give it away to a model.

A column leaks if it separates the classes almost perfectly, or if it has a *mark* that is all but
confined to positives, as a treatment is. The marks of a column are being filled, holding any one of
its few values, and holding anything but the negatives' commonest value, such as a dose above 0.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Flags, Floats, Sample, count_distinct
from riskward.models.methods.base import method_named
from riskward.models.metrics.auc import univariate_aucs
from riskward.models.training.crossfit import cross_fit

SEPARATING_AUC = 0.995
"""No routine measurement separates this well. The result itself, or a consequence of it, does."""
MIN_RECORDS = 10
"""In each class, and for each level. With fewer, chance can separate perfectly."""
RECORDS_PER_CLASS = 5_000
"""More would take longer, and show no more."""
FEW_VALUES = 10
"""Up to this many distinct values, each value of a number is a level."""
CONFINED_RATIO = 40
"""A mark is all but confined to positives if it is this many times as common among them."""
STRONG_RATIO = 10
"""The likelihood ratio that clinicians call conclusive. A leak must be shown to exceed it."""
FALSE_ALARM = 0.001
"""How often a marker with that ratio may seem to exceed it."""
MIN_SHARE = 0.1
"""A mark that fewer of the positives have cannot carry a model, and may be a rare sign."""


class Leak(NamedTuple):
    """A column that gives the result away: by all its values, by a level, or by being filled."""

    column: int
    by: Literal["values", "level", "filled"]


def find_leaks(sample: Sample) -> list[Leak]:
    """Return the columns that give the result away, in their order.

    Where cases are very ill and controls are healthy, honest findings occur only in cases too. But
    then the other columns are already conclusive about their carriers, and such a column stays.
    """
    if not _has_enough(sample.labels):
        return []
    sample = sample.subsample(RECORDS_PER_CLASS)
    leaks = {leak.column: leak for leak in _separating(sample)}
    suspects = [
        (leak, carriers)
        for column in range(sample.width)
        if column not in leaks
        for leak, carriers in _marks(sample, column)
        if _is_confined(carriers, sample)
    ]
    if suspects:
        suspected = {*leaks, *(leak.column for leak, _ in suspects)}
        chances = _relative_negative_chances(
            sample.columns([c for c in range(sample.width) if c not in suspected])
        )
        for leak, carriers in suspects:
            if chances[carriers].mean() > 1 / STRONG_RATIO:
                leaks.setdefault(leak.column, leak)
    return sorted(leaks.values())


def _separating(sample: Sample) -> Iterator[Leak]:
    """Yield the columns whose values, or whose being filled, separate almost perfectly."""
    for column, (values, area) in enumerate(
        zip(sample.values.T, univariate_aucs(sample), strict=True)
    ):
        filled = ~np.isnan(values)
        levels = count_distinct(values[filled]) if sample.levels[column] else 1
        is_measured = _has_enough(sample.labels[filled]) and filled.sum() >= MIN_RECORDS * levels
        if area >= SEPARATING_AUC and is_measured:
            yield Leak(column, "values")
        elif _auc_of_flag(filled, sample.labels) >= SEPARATING_AUC:
            yield Leak(column, "filled")


def _auc_of_flag(flags: Flags, labels: Flags) -> float:
    return float(0.5 + abs(flags[labels].mean() - flags[~labels].mean()) / 2)


def _marks(sample: Sample, column: int) -> Iterator[tuple[Leak, Flags]]:
    """Yield each mark that enough of the positives have, with the records that carry it."""
    values, labels = sample.values[:, column], sample.labels
    filled = ~np.isnan(values)
    if filled[labels].mean() >= MIN_SHARE:
        yield Leak(column, "filled"), filled
    least = max(MIN_SHARE * np.count_nonzero(filled & labels), 1)
    marks = []
    if sample.levels[column] or count_distinct(values[filled]) <= FEW_VALUES:
        levels, counts = np.unique(values[filled & labels], return_counts=True)
        marks += [values == level for level in levels[counts >= least]]
    levels, counts = np.unique(values[filled & ~labels], return_counts=True)
    if len(levels):
        marks.append(filled & (values != levels[counts.argmax()]))
    yield from ((Leak(column, "level"), m) for m in marks if np.count_nonzero(m & labels) >= least)


def _is_confined(carriers: Flags, sample: Sample) -> bool:
    """Say whether most carriers are positive, and the mark is beyond what a strong marker shows."""
    labels, weights = sample.labels, sample.weights
    if carriers[labels].mean() < CONFINED_RATIO * carriers[~labels].mean():
        return False
    if weights @ (carriers & labels) <= weights @ (carriers & ~labels):
        return False
    # A person's visits are not independent evidence, so people are counted.
    positives, negatives, positive_carriers, negative_carriers = (
        count_distinct(sample.persons[rows])
        for rows in (labels, ~labels, carriers & labels, carriers & ~labels)
    )
    chance = negatives / (negatives + STRONG_RATIO * positives)
    trials = positive_carriers + negative_carriers
    from scipy.special import bdtr  # Only a table with such a mark pays for this import.

    return bool(bdtr(negative_carriers, trials, chance) < FALSE_ALARM)


def _relative_negative_chances(sample: Sample) -> Floats:
    """Return each record's held-out chance of being negative, as a share of the usual chance."""
    settings = ModelSettings()
    risks = cross_fit(sample, settings, method_named(settings.method)).held_out_risks
    return (1 - risks) / (1 - sample.prevalence)


def _has_enough(labels: Flags) -> bool:
    return bool(min(labels.sum(), (~labels).sum()) >= MIN_RECORDS)
