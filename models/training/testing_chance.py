"""The chance of being tested, as it depends on the risk."""

import numpy as np

from riskward.models.data.sample import Floats

MAX_GROUPS = 10
RESULTS_A_GROUP = 20


def inverse_chances(tested: Floats, untested: Floats) -> Floats:
    """Return how many records a result stands for, in each band of risk from the lowest up.

    The bands are pooled into groups with equal numbers of results, so that no one weight is huge.
    """
    before = np.cumsum(tested) - tested
    before = np.minimum(before, before[np.flatnonzero(tested)[-1]])
    count = np.clip(tested.sum() // RESULTS_A_GROUP, 1, MAX_GROUPS)
    group = (count * before / tested.sum()).astype(np.intp)
    chances: Floats = (
        np.bincount(group, tested)[group] / np.bincount(group, tested + untested)[group]
    )
    return 1 / chances


def weights_for_everyone(
    logits: Floats, weights: Floats, untested_logits: Floats, untested_weight: float
) -> Floats:
    """Return weights with which the tested stand for the untested of like risk as well."""
    both = np.concatenate([logits, untested_logits])
    bands, band = np.unique(np.floor(10 * both.clip(-12, 12)), return_inverse=True)
    own, others = band[: len(logits)], band[len(logits) :]
    tested = np.bincount(own, weights, len(bands)).astype(np.float64)
    untested = untested_weight * np.bincount(others, minlength=len(bands))
    return np.asarray(weights * inverse_chances(tested, untested)[own], dtype=np.float64)
