"""Balanced bags: every record of the rarer class, and as many of the commoner.

Asymmetric bagging is from Tao, Tang, Li and Wu (2006).
"""

from typing import Literal

import numpy as np

from riskward.models.data.sample import Floats, Indices, Sample

Sampler = Literal["random", "farthest"]


def draw_bags(sample: Sample, sampler: Sampler, count: int, seed: int | None) -> list[Indices]:
    """Return the rows of each bag. Farthest-patient bags are disjoint, so there may be fewer."""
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
    """Return the squared distance of each of these rows from their centroid, on scaled features."""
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
