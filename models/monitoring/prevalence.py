"""A step in the share of positive results, whatever the model says."""

from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.models.monitoring.series import DailySeries, mean_since
from riskward.models.monitoring.shifts import blur_small_share, critical_z
from riskward.models.monitoring.steps import find_step
from riskward.types.alert import LASTING_DAYS, RECENT_DAYS

FALSE_ALARMS = 0.02
MIN_CASES = 10
"""Expected on each side of a step, for a normal approximation to hold."""


class PrevalenceShift(NamedTuple):
    """A lasting change in the prevalence. It is a fall if `log_odds` is negative."""

    onset: int
    expected: float
    found: float
    log_odds: float


def find_prevalence_shift(rates: pl.DataFrame, *, standing: bool = False) -> PrevalenceShift | None:
    """Return the latest step, if any, in the daily sums of `Observations.rates`."""
    if not 0 < rates["cases"].sum() < rates["weight"].sum():
        return None
    weights, cases = rates["weight"].to_numpy(), rates["cases"].to_numpy()
    overall = cases.sum() / weights.sum()
    # Divided by this, a share moves as its logit does, and the seasons have their usual sizes.
    variance = overall * (1 - overall)
    # By month, since a day's own figures would favour the days without a case or heavy weight.
    share = pl.col("cases").sum() / pl.col("weight").sum()
    noise = (share * (1 - share)).clip(variance) * pl.col("squares").sum() / pl.col("weight").sum()
    precisions = variance**2 * weights / rates.select(noise.over("period")).to_series().to_numpy()
    series = DailySeries(
        rates["day"].cast(pl.Int64).to_numpy(), cases / weights / variance, precisions
    )
    step = find_step(
        series,
        critical=critical_z(1, FALSE_ALARMS),
        since=int(series.days[-1]) - RECENT_DAYS,
        least=MIN_CASES,
        standing=standing,
    )
    if not step or series.days[-1] - series.days[series.days < step.onset][-1] < LASTING_DAYS:
        return None
    found = mean_since(series, step.onset) * variance
    shares = np.clip([found - step.size * variance, found], 1e-4, 1 - 1e-4)
    before, after = np.log(shares / (1 - shares))
    found = blur_small_share(found, float(weights[series.days >= step.onset].sum()))
    return PrevalenceShift(step.onset, float(shares[0]), found, float(after - before))
