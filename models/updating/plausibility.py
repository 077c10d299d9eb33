"""Whether an update is too large to be the disease, and so more likely a fault in the data."""

from statistics import NormalDist

import numpy as np
import polars as pl

from riskward.models.metrics.logistic import expit
from riskward.models.scorecard.scoring import predict
from riskward.models.training.recalibration import Prior, fit_line
from riskward.types.monitoring import Incumbent

MAX_ODDS_RATIO = 4.0
MAX_ODDS_RATIO_WHILE_WAITING = 2.0
"""Once an update waits, a smaller one may be the same fault, diluted by other results."""
AUC_LEAP = 0.2
"""The gap between the two 95% intervals, in normal scores: from 0.80 to 0.85, or 0.93 to 0.95."""


def odds_ratio(before: Incumbent, after: Incumbent, features: pl.DataFrame) -> float:
    """Return the factor on one model's odds that gives these records the other's mean risk."""
    old, new = (predict(model, features)["logit"].to_numpy() for model in (before, after))
    return float(np.exp(fit_line(old, expit(new), Prior(offset_sd=100))[0].intercept))


def is_leap(upper_before: float, lower_after: float) -> bool:
    """Tell whether an AUC's interval lies far above an earlier one's."""
    before, after = (
        NormalDist().inv_cdf(min(max(auc, 0.5), 0.9999)) for auc in (upper_before, lower_after)
    )
    return after - before >= AUC_LEAP
