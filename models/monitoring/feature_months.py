"""Each feature month by month, for people to look at. Alerts do not rest on it."""

import numpy as np
import polars as pl

from riskward.models.monitoring.series import Days, sums
from riskward.models.monitoring.signals import common_levels, knots, without_outliers
from riskward.models.sample import Floats
from riskward.records.monitoring import Checkups


def feature_months(checkups: Checkups) -> pl.DataFrame:
    """A row for each number and month, and for each common level, whose mean is its share."""
    months, member = np.unique(checkups.days.astype("M8[D]").astype("M8[M]"), return_inverse=True)
    periods = pl.DataFrame({"period": months.astype("M8[D]"), "sampled": np.bincount(member)})
    return pl.concat(
        periods.with_columns(**columns, feature=pl.lit(values.name))
        for values in checkups.features
        for columns in _summaries(values, member, len(months))
    ).fill_nan(None)


def _summaries(values: pl.Series, member: Days, months: int) -> list[dict[str, pl.Series]]:
    member, values = member[values.is_not_null().to_numpy()], values.drop_nulls()
    filled = pl.Series(np.bincount(member, minlength=months))
    columns: list[tuple[str | None, Floats]] = [(None, np.full(len(values), np.nan))]
    if values.dtype.is_numeric() and len(values):
        columns = [(None, without_outliers(values.to_numpy(), knots(values.to_numpy())))]
    elif levels := common_levels(values):
        columns = [(level, (values == level).to_numpy()) for level in levels]
    summaries = []
    for level, column in columns:
        means = pl.Series(sums(member, column, months)) / filled
        squares = pl.Series(sums(member, (column - means.to_numpy()[member]) ** 2, months))
        summaries.append(
            {
                "level": pl.Series([level] * months, dtype=pl.String),
                "filled": filled,
                "mean": means,
                "variance": squares / (filled - 1).clip(0),
            }
        )
    return summaries
