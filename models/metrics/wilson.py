"""Wilson's 95% interval for a share, which stays within 0 and 1 and is still wide at 100%."""

from math import sqrt

from riskward.types.figures import Estimate

Z_95 = 1.959964


def wilson(share: float, trials: float, margin: float = 0) -> Estimate:
    """Of so many independent trials, or of fewer if only fewer explain a measured margin."""
    share = min(share, 1.0)
    doubt = Z_95**2 / trials
    if 1e-9 < share < 1 - 1e-9:
        doubt = max(doubt, margin**2 / (share * (1 - share)))
    middle = (share + doubt / 2) / (1 + doubt)
    reach = sqrt(doubt * share * (1 - share) + doubt**2 / 4) / (1 + doubt)
    return Estimate(share, max(min(middle - reach, share), 0), min(max(middle + reach, share), 1))
