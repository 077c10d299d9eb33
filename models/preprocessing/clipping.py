"""Clipping inside validation folds, where it stands in for the warehouse's SQL."""

from collections.abc import Mapping

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample, sorted_present
from riskward.types.scorecard import Bounds


def learn_bounds(sample: Sample, settings: ModelSettings) -> dict[int, Bounds]:
    """Return the clipping quantiles of each number with more than a few distinct values."""
    bounds = {}
    quantiles = np.array([settings.clip_lower, settings.clip_upper])
    for column in np.flatnonzero(sample.levels == 0).tolist():
        ordered = sorted_present(sample.values[:, column])
        if len(ordered) and np.count_nonzero(ordered[1:] != ordered[:-1]) >= settings.few_values:
            places = quantiles * (len(ordered) - 1)
            below, above = ordered[places.astype(int)], ordered[np.ceil(places).astype(int)]
            bounds[column] = Bounds(*(below + places % 1 * (above - below)).tolist())
    return bounds


def clip(values: Floats, bounds: Mapping[int, Bounds]) -> Floats:
    """Return a copy within the bounds. A missing value stays missing."""
    unbounded = Bounds(-np.inf, np.inf)
    limits = np.array([bounds.get(column, unbounded) for column in range(values.shape[1])])
    lower, upper = limits.reshape(-1, 2).T
    clipped: Floats = values.clip(lower, upper)
    return clipped
