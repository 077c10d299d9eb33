"""How many records a model of so many parameters needs: Riley et al., BMJ 2020;368:m441."""

import math
from statistics import NormalDist

import numpy as np

SHRINKAGE = 0.9  # Coefficients come out at most 10% too large,
OPTIMISM = 0.05  # the apparent Nagelkerke R² at most this much too high,
MARGIN = 0.05  # and the overall risk is known to within this.
MIN_AUC = 0.55  # A weaker model counts as this one, since no sample is large enough for noise.


def records_needed(parameters: int, prevalence: float, r_squared: float) -> int:
    """Return the most that any of the three criteria asks for. `r_squared` is Cox and Snell's."""

    def to_shrink_by(shrinkage: float) -> float:
        return parameters / ((shrinkage - 1) * math.log(1 - r_squared / shrinkage))

    largest_r_squared = 1 - math.exp(2 * _null_likelihood(prevalence))
    for_optimism = r_squared / (r_squared + OPTIMISM * largest_r_squared)
    for_overall_risk = (1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence)
    return math.ceil(max(to_shrink_by(SHRINKAGE), to_shrink_by(for_optimism), for_overall_risk))


def r_squared_at(auc: float, prevalence: float) -> float:
    """Return Cox and Snell's R² of a score with this AUC that is normal in each class."""
    separation = math.sqrt(2) * NormalDist().inv_cdf(min(max(auc, MIN_AUC), 0.999))
    odds = math.log(prevalence / (1 - prevalence))
    points, weights = np.polynomial.hermite_e.hermegauss(64)
    positive = -np.logaddexp(0, -odds - separation**2 / 2 - separation * points)
    negative = -np.logaddexp(0, odds - separation**2 / 2 + separation * points)
    likelihood = np.average(prevalence * positive + (1 - prevalence) * negative, weights=weights)
    return 1 - math.exp(2 * (_null_likelihood(prevalence) - likelihood))


def _null_likelihood(prevalence: float) -> float:
    return prevalence * math.log(prevalence) + (1 - prevalence) * math.log(1 - prevalence)
