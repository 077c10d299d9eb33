"""Ways to give the rarer class more say while fitting. Calibration then undoes the shift."""

from dataclasses import replace

import numpy as np

from riskward.config.methods import Imbalance
from riskward.models.data.sample import Sample
from riskward.models.preprocessing.bags import draw_bags
from riskward.models.preprocessing.preparation import Preparation

NEIGHBOURS = 5
"""SMOTE's published number."""


def rebalanced(sample: Sample, imbalance: Imbalance, prior: float = 0.5, seed: int = 0) -> Sample:
    """Return the training records as the model should see them. Never give it test records."""
    match imbalance:
        case "threshold":
            return sample
        case "priors":
            return reweighted(sample, prior)
        case "undersample":
            return sample.rows(np.sort(draw_bags(sample, "random", 1, seed)[0]))
        case "smote":
            return _smoted(sample, seed)


def reweighted(sample: Sample, prior: float = 0.5) -> Sample:
    """Return the sample with the positives holding this share of the same total weight."""
    prevalence = sample.prevalence
    factors = np.where(sample.labels, prior / prevalence, (1 - prior) / (1 - prevalence))
    return replace(sample, weights=sample.weights * factors)


def _smoted(sample: Sample, seed: int) -> Sample:
    """Add synthetic records between neighbours of the rarer class, until the classes are even.

    A made-up record takes its categories, blanks, weight and person from the nearest real one.
    Without blanks of its own, a model would learn that a full record means the rarer class.
    """
    from imblearn.over_sampling import SMOTE
    from sklearn.metrics import pairwise_distances_argmin

    rarer = np.flatnonzero(sample.labels == (sample.labels.mean() < 0.5))
    preparation = Preparation.of(sample)
    matrix = preparation(sample.values)
    if len(rarer) < 2 or 2 * len(rarer) == len(sample) or not matrix.size:
        return sample
    smote = SMOTE(k_neighbors=min(NEIGHBOURS, len(rarer) - 1), random_state=seed)
    made = smote.fit_resample(matrix, sample.labels)[0][len(sample) :]
    nearest = rarer[pairwise_distances_argmin(made, matrix[rarer])]
    grown = sample.rows(np.append(np.arange(len(sample)), nearest))
    numbers = np.isnan(preparation.levels) & np.isfinite(preparation.scales)
    values = made[:, numbers] * preparation.scales[numbers] + preparation.centres[numbers]
    cells = np.s_[len(sample) :, preparation.owners[numbers]]
    grown.values[cells] = np.where(np.isnan(grown.values[cells]), np.nan, values)
    return grown
