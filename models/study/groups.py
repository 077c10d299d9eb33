"""How a set of risks fares within tiers and subgroups. A person's records count as one cluster."""

from math import nan

import numpy as np
import polars as pl

from riskward.models.data.folds import fewest_people
from riskward.models.data.sample import Flags, Floats, Indices
from riskward.models.metrics.auc import delong
from riskward.models.metrics.wilson import Z_95, wilson
from riskward.models.study.prevalence import shift_to, shifted
from riskward.types.figures import Estimate
from riskward.types.publication import Group

MIN_FOR_AUC = 5
"""With fewer people of either result, a group's AUC says nothing."""


def groups_by(
    levels: pl.Series,
    labels: Flags,
    risks: Floats,
    persons: Indices,
    prevalence: float | None = None,
) -> list[Group]:
    """Describe the records of each level, in the levels' order and the missing last."""
    members = {
        level: levels.eq_missing(level).to_numpy()
        for level in levels.unique().sort(nulls_last=True)
    }
    shift = shift_to(prevalence, labels)
    return [
        describe(levels.name, level, labels[own], risks[own], persons[own], shift)
        for level, own in members.items()
    ]


def describe(
    column: str, level: str | None, labels: Flags, risks: Floats, persons: Indices, shift: float = 0
) -> Group:
    """Return one group's size, calibration and discrimination. `shift` is to a prevalence."""
    records, positives = len(labels), int(labels.sum())
    observed = wilson(positives / records, records, margin_of_mean(labels, persons))
    auc = Estimate(nan, nan, nan)
    if fewest_people(labels, persons) >= MIN_FOR_AUC:
        area, error = delong(risks, labels, np.ones(records), persons)
        # An AUC of 0.5 has the variance of a coin that is tossed this often.
        auc = wilson(area, 3 * positives * (records - positives) / records, Z_95 * error)
    expected = float(np.average(risks, weights=np.exp(shift * labels)))
    return Group(column, level, records, positives, expected, shifted(observed, shift), auc)


def margin_of_mean(values: Floats | Flags, persons: Indices) -> float:
    """Return half the width of the 95% interval of the values' mean."""
    _, person = np.unique(persons, return_inverse=True)
    return Z_95 * float(np.linalg.norm(np.bincount(person, values - values.mean()))) / len(values)
