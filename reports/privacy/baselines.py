"""A comparison with a baseline, made fit to leave the site."""

from collections.abc import Callable
from math import ceil, floor

from riskward.reports.privacy.small_counts import has_small_part, rounded
from riskward.types.figures import Baseline, Estimate


def screen_baseline(baseline: Baseline, total: Callable[[int], int]) -> Baseline:
    """Return it in whole people. `total` rounds a count if the report must."""
    tests, found = round(baseline.tests), round(baseline.cases_found)
    other, gap = round(baseline.baseline_cases_found), baseline.difference
    if has_small_part(other, tests):
        total = rounded
    if total is rounded:
        # The interval's middle would give the counts back. It widens, but never across zero.
        lower = 10 * floor(gap.lower / 10) or int(gap.lower > 0)
        upper = 10 * ceil(gap.upper / 10) or -int(gap.upper < 0)
        gap = Estimate(round(gap.value, -1), lower, upper)
    counts = total(tests), total(found), total(other)
    return Baseline(
        baseline.baseline, baseline.kind, *counts, gap, round(baseline.missing_share, 1)
    )
