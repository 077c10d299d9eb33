"""How well a set of scores predicted its results, with 95% intervals that allow for weights."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from riskward.models.metrics.auc import delong
from riskward.models.metrics.logistic import expit, log_losses
from riskward.models.metrics.wilson import Z_95
from riskward.models.training.recalibration import Prior, fit_line
from riskward.types.monitoring import Results

FLAT_PRIOR_SD = 100.0
MEASURES = ("intercept", "slope", "brier", "auc")
FIGURES = (*(name + end for name in MEASURES for end in ("", "_lower", "_upper")), "log_loss")


def quality_table(monthly: pl.DataFrame, pooled: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """Return a row of `FIGURES` for each period of `monthly`, and for each basis in `pooled`."""
    parts = [("results", period, part) for (period,), part in monthly.group_by("period")]
    parts += [(basis, None, part) for basis, part in pooled.items() if len(part)]
    rows = [
        {"basis": basis, "period": at, **evaluate(Results.of(part))} for basis, at, part in parts
    ]
    columns = {"basis": pl.String, "period": pl.Date, **dict.fromkeys(FIGURES, pl.Float64)}
    return pl.DataFrame(rows, columns)


def evaluate(results: Results) -> dict[str, float | None]:
    """Return each of `FIGURES`. Those that need both classes are None without them."""
    logits, labels, weights = results.logits, results.labels, results.weights
    errors = (labels - expit(logits)) ** 2
    brier = np.average(errors, weights=weights)
    figures: dict[str, float | None] = dict.fromkeys(FIGURES)
    figures["log_loss"] = float(np.average(log_losses(logits, labels), weights=weights))
    brier_error = float(np.linalg.norm(weights * (errors - brier)) / weights.sum())
    figures |= _interval("brier", brier, brier_error, 0, 1)
    if 0 < labels.sum() < len(labels):
        level, (level_error, _) = fit_line(logits, labels, Prior(0, FLAT_PRIOR_SD), weights)
        figures |= _interval("intercept", level.intercept, level_error)
        area, error = auc(results)
        figures |= _interval("auc", area, error, 0, 1)
        if 0 < area < 1 and logits.std() > 0:  # Classes that do not overlap have no finite slope.
            line, (_, slope_error) = fit_line(
                logits, labels, Prior(0, FLAT_PRIOR_SD, FLAT_PRIOR_SD), weights
            )
            figures |= _interval("slope", line.slope, slope_error)
    return figures


def auc(results: Results) -> tuple[float, float]:
    """Return the weighted AUC and DeLong's standard error."""
    positive = results.labels == 1
    area, error = delong(results.logits, positive, results.weights)
    # A class of one or two has no spread to go by, so Hanley and McNeil's leading term is a floor.
    fewest = min(positive.sum(), (~positive).sum())
    return area, float(max(error, np.sqrt(area * (1 - area) / fewest) / 3, 0.25 / fewest))


def _interval(
    name: str, value: float, error: float, least: float = -np.inf, most: float = np.inf
) -> dict[str, float]:
    return {
        name: float(value),
        f"{name}_lower": float(max(value - Z_95 * error, least)),
        f"{name}_upper": float(min(value + Z_95 * error, most)),
    }
