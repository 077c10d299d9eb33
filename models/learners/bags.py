"""Balanced bags: every record of the rarer class, and as many of the commoner.

Asymmetric bagging is from Tao, Tang, Li and Wu (2006).
"""

from typing import Literal

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Flags, Floats, Indices, Sample
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.methods import Method, Single
from riskward.models.selection.criteria import prediction_risks, worth_keeping

Sampler = Literal["random", "farthest"]


def draw_bags(sample: Sample, sampler: Sampler, count: int, seed: int | None) -> list[Indices]:
    """The rows of each bag. Farthest-patient bags are disjoint, so there may be fewer."""
    random = np.random.default_rng(seed)
    minority, majority = sorted(
        [np.flatnonzero(sample.labels), np.flatnonzero(~sample.labels)], key=len
    )
    if sampler == "random":
        draws = [random.choice(majority, len(minority), False, shuffle=False) for _ in range(count)]
    else:
        ordered = majority[np.argsort(-_distances(sample, majority), kind="stable")]
        band = np.arange(len(majority)) * len(minority) // len(majority)
        mixed = ordered[np.argsort(band + random.random(len(band)))]
        firsts = band.searchsorted(np.arange(len(minority)))
        draws = [mixed[firsts + bag] for bag in range(min(count, len(majority) // len(minority)))]
    return [np.concatenate([minority, draw]) for draw in draws]


def _distances(sample: Sample, rows: Indices) -> Floats:
    """The squared distance of each of these rows from their centroid, on scaled features."""
    distances = np.zeros(len(rows))
    for values, levels in zip(sample.values.T, sample.levels, strict=True):
        filled = ~np.isnan(values[rows])
        known = values[rows][filled]
        if not len(known) or not np.ptp(known):
            continue
        if levels:
            shares = np.bincount(known.astype(np.intp)) / len(known)
            squares = 1 - 2 * shares[known.astype(np.intp)] + shares @ shares
        else:
            squares = (known - known.mean()) ** 2
        distances[filled] += squares / squares.mean()
    # Rounded, so that a change of units cannot reorder records that are equally far.
    return distances.round(9)


def bagged_bayes(
    sample: Sample, bags: list[Indices], select: bool, var_smoothing: float, limit: float = np.inf
) -> tuple[BayesFits, Flags]:
    """Naive Bayes on each bag, and the features that each bag kept.

    Naive Bayes fits each feature apart from the rest, so dropping terms is the same as refitting.
    """
    fits = BayesFits.of(sample, bags, var_smoothing, limit)
    kept = np.ones((len(bags), sample.width), dtype=bool)
    if select:
        for index, rows in enumerate(bags):
            bag = sample.rows(rows)
            kept[index] = worth_keeping(prediction_risks(fits.terms(index, bag.values), bag))
    return fits, kept


def bagged_method(sampler: Sampler, select: bool = False) -> Method[Single]:
    """Bagged naive Bayes as the night fits it."""

    def fit(sample: Sample, settings: ModelSettings) -> Single:
        bags = draw_bags(sample, sampler, settings.n_bags, settings.seed)
        fits, kept = bagged_bayes(sample, bags, select, settings.var_smoothing, settings.term_limit)
        return Single(fits.mean(kept))

    return Method(fit)
