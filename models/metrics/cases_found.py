"""With as many tests, how many more cases does the list find than another way of choosing?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskward.models.data.sample import Floats
from riskward.models.metrics.wilson import Z_95


class Comparison(NamedTuple):
    """What two ways of choosing find with the same tests, and the 95% interval of the gap."""

    tests: float
    cases_found: float
    baseline_cases_found: float
    difference_lower: float
    difference_upper: float


def compare(
    labels: Floats,
    chosen: Floats,
    baseline: Floats,
    weights: Floats,
    people: NDArray[np.intp] | None = None,
) -> Comparison:
    """Compare testing the `chosen` (1 or 0 for each record) with testing by a baseline's scores.

    The baseline tests its highest scores. Those who tie for its last tests share them, as if by
    lot, so a constant baseline is chance. A missing score (NaN) comes last. `people` numbers each
    record's person, from 0.

    Only the records on which the two disagree add to the error. One more of them would also move
    the baseline's cut, and so counts only by how it differs from the records at that cut. This is
    the influence function of the difference, summed within each person.
    """
    tests = float(weights @ chosen)
    ahead, tied = _places(baseline, weights)
    rival = np.clip((tests - ahead) / tied, 0, 1)
    reach = weights.sum() / len(weights) ** (1 / 3) / 2
    at_cut = (ahead <= tests + reach) & (ahead + tied >= tests - reach)
    influence = weights * (chosen - rival) * (labels - np.average(labels, weights=weights * at_cut))
    if people is not None:
        influence = np.bincount(people, influence)
    # One more disagreement of average weight keeps the interval honest where they are few.
    error = np.sqrt(len(influence) * influence.var() + np.mean(weights**2))
    found, rival_found = (float(weights @ (labels * each)) for each in (chosen, rival))
    gap = found - rival_found
    return Comparison(tests, found, rival_found, gap - Z_95 * error, gap + Z_95 * error)


def _places(scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the weight that is ahead of each record, and that of its tie, itself included."""
    _, tie = np.unique(np.where(np.isnan(scores), np.inf, -scores), return_inverse=True)
    sizes = np.bincount(tie, weights).astype(float)
    return (np.cumsum(sizes) - sizes)[tie], sizes[tie]
