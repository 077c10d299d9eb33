"""Wilson's 95% interval for a share, which stays within 0 and 1 and is still wide at 100%."""

from math import sqrt

from riskward.types.figures import Estimate

Z_95 = 1.959964


def wilson(share: float, trials: float, margin: float = 0) -> Estimate:
    """Return the 95% Wilson interval of a proportion.

    If a measured `margin` is wider than so many independent trials explain, it counts as fewer.
    """
    share = min(share, 1.0)
    z2_over_n = Z_95**2 / trials
    if 1e-9 < share < 1 - 1e-9:
        z2_over_n = max(z2_over_n, margin**2 / (share * (1 - share)))
    middle = (share + z2_over_n / 2) / (1 + z2_over_n)
    half_width = sqrt(z2_over_n * share * (1 - share) + z2_over_n**2 / 4) / (1 + z2_over_n)
    return Estimate(
        share, max(min(middle - half_width, share), 0), min(max(middle + half_width, share), 1)
    )
