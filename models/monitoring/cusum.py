"""The risk-adjusted CUSUM (Steiner et al. 2000): do the results fit other risks better?

Results count once each, whatever their weight. A tier decides who is tested by the risk alone,
so among people of one risk the tested are a fair sample, and weights would only add noise.
"""

from dataclasses import dataclass

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.metrics.logistic import expit, log_losses
from riskward.models.monitoring.series import Days

SIMULATED_RESULTS = 200_000
SIMULATED_LIMIT = 3.0
"""Low enough to be crossed often. From there, alarms grow e times rarer with each unit."""
HEADROOM = 1.5
"""The sum stops at this many limits, so that it falls soon after the cause has gone."""


@dataclass(frozen=True)
class Cusum:
    """A chart of the cumulative sum at the end of each day."""

    days: Days
    values: Floats
    limit: float
    onset: int | None
    """When the climb began, if it reached the limit and has not been back to zero since."""


def run_chart(
    days: Days, logits: Floats, rivals: Floats, labels: Floats, false_alarms: float
) -> Cusum:
    """Sum the evidence for the rival logits. `false_alarms` is for a year of right risks.

    It is read at the end of a day only, since the order within one means nothing.
    """
    dates, member = np.unique(days, return_inverse=True)
    gains = np.bincount(member, log_losses(logits, labels) - log_losses(rivals, labels))
    a_year = len(days) * 365 / np.clip(dates[-1] - dates[0] + 1, 30, 365)
    limit = simulate_limit(logits, rivals, a_year / false_alarms)
    values = np.empty(len(dates))
    value, start, alarmed = 0.0, 0, False
    for index, gain in enumerate(gains):
        value = values[index] = min(max(0.0, value + gain), HEADROOM * limit)
        alarmed = value >= limit or (alarmed and value > 0)
        if value == 0:
            start = index + 1
    return Cusum(dates, values, limit, int(dates[start]) if alarmed else None)


def simulate_limit(logits: Floats, rivals: Floats, run_length: float) -> float:
    """Return the limit that right risks reach once in `run_length` results."""
    random = np.random.default_rng(0)
    some = random.integers(len(logits), size=2000)
    ours, theirs = logits[some], rivals[some]
    positive = random.random((SIMULATED_RESULTS // len(some), len(some))) < expit(ours)
    gains = positive * (theirs - ours) + np.logaddexp(0, ours) - np.logaddexp(0, theirs)
    walk = np.cumsum(gains)
    path = walk - np.minimum.accumulate(np.minimum(walk, 0))
    crossings = len(set(np.cumsum(path == 0)[path >= SIMULATED_LIMIT].tolist()))
    rarer = (crossings + 1) * run_length / SIMULATED_RESULTS
    return SIMULATED_LIMIT + float(np.log(max(rarer, 1.0)))
