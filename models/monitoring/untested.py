"""How the untested count in the monthly figures, when doctors choose whom to test.

If they choose by recorded values, the tested of one risk are like the untested of that risk. So a
line through a month's results, against their logits, gives each untested record its chance of
being a case.
"""

from datetime import date

import numpy as np
import polars as pl

from riskward.models.metrics.logistic import expit
from riskward.models.training.recalibration import Prior, fit_line
from riskward.models.training.testing_chance import inverse_chances

MIN_RESULTS = 10
MIN_BELOW_HIGH = 3
MAX_SELECTION_BIAS = np.log(3)
"""Results below the high tier whose odds are this much further above their risks than the high
tier's were picked by someone who knew more than was recorded."""
ESTIMATES = {
    "period": pl.Date,
    "band": pl.Int32,
    "inverse_chance": pl.Float64,
    "intercept": pl.Float64,
    "slope": pl.Float64,
}


def estimate_untested(bands: pl.DataFrame, weights: pl.DataFrame | None = None) -> pl.DataFrame:
    """Return the line and the inverse chance of being tested, for each period and band of risk.

    `bands` has period, band, is_high, positives, negatives and untested, in order. A period is
    left out if it has too few results, or if its strata's `weights` are to stand for the untested.
    """
    rows: list[tuple[date | None, int, float, float, float]] = []
    for (period,), month in bands.group_by("period", maintain_order=True):
        if _results(month) < MIN_RESULTS:
            continue
        strata = None if weights is None else weights.filter(period=period, partial=True)
        if strata is not None and len(strata) and (strata["fair"].all() or _is_unfair(month)):
            continue
        month = month.group_by("band", maintain_order=True).agg(
            pl.col("positives", "negatives", "untested").sum()
        )
        tested = (month["positives"] + month["negatives"]).to_numpy()
        inverse = inverse_chances(tested, month["untested"].to_numpy())
        line, _ = _fit(month, Prior(offset_sd=2, slope_sd=0.5))
        rows += [
            (period, *each, *line) for each in zip(month["band"], inverse.tolist(), strict=True)
        ]
    return pl.DataFrame(rows, ESTIMATES, orient="row")


def _results(bands: pl.DataFrame) -> float:
    return float((bands["positives"] + bands["negatives"]).sum())


def _fit(bands: pl.DataFrame, prior: Prior) -> tuple[tuple[float, float], float]:
    """Return the line through the results, and the standard error of its level."""
    bands = bands.filter(pl.col("positives") + pl.col("negatives") > 0)
    logits = (bands["band"].to_numpy() + 0.5) / 10
    results = (bands["positives"] + bands["negatives"]).to_numpy()
    line, _ = fit_line(logits, bands["positives"].to_numpy() / results, prior, results)
    risks = expit(line(logits))
    return line, float(results @ (risks * (1 - risks)) + prior.offset_sd**-2) ** -0.5


def _is_unfair(month: pl.DataFrame) -> bool:
    """Tell whether the results below the high tier are next to none, or picked on hunches."""
    high, rest = month.filter("is_high"), month.filter(~pl.col("is_high"))
    if _results(rest) < MIN_BELOW_HIGH:
        return True
    ((level, _), error), ((of_high, _), error_of_high) = (
        _fit(part, Prior(offset_sd=2)) for part in (rest, high)
    )
    return bool(level - of_high > max(MAX_SELECTION_BIAS, 3.5 * np.hypot(error, error_of_high)))
