"""Each feature month by month, for people to look at. Alerts do not rest on it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from riskward.models.data.sample import Floats
from riskward.models.monitoring.series import Days, sums
from riskward.models.monitoring.signals import common_levels, knots, without_outliers
from riskward.types.monitoring import Checkups


def feature_months(checkups: Checkups) -> pl.DataFrame:
    """Return a row for each month and number, or common level, whose mean is its share."""
    months, member = np.unique(checkups.days.astype("M8[D]").astype("M8[M]"), return_inverse=True)
    features, levels, filled, means, variances = zip(
        *(row for values in checkups.features for row in _summaries(values, member, len(months))),
        strict=True,
    )
    each_month = np.arange(len(features)).repeat(len(months))
    return pl.DataFrame(
        {
            "period": np.tile(months.astype("M8[D]"), len(features)),
            "sampled": np.tile(np.bincount(member), len(features)),
            "feature": pl.Series(features).gather(each_month),
            "level": pl.Series(levels, dtype=pl.String).gather(each_month),
            "filled": np.concatenate(filled),
            "mean": np.concatenate(means),
            "variance": np.concatenate(variances),
        },
        nan_to_null=True,
    )


def _summaries(
    values: pl.Series, member: Days, months: int
) -> Iterator[tuple[str, str | None, Days, Floats, Floats]]:
    member, values = member[values.is_not_null().to_numpy()], values.drop_nulls()
    filled = np.bincount(member, minlength=months)
    columns: list[tuple[str | None, Floats]] = [(None, np.full(len(values), np.nan))]
    if values.dtype.is_numeric() and len(values):
        columns = [(None, without_outliers(values.to_numpy(), knots(values.to_numpy())))]
    elif levels := common_levels(values):
        columns = [(level, (values == level).to_numpy()) for level in levels]
    for level, column in columns:
        means = sums(member, column, months) / np.where(filled > 0, filled, np.nan)
        squares = sums(member, (column - means[member]) ** 2, months)
        yield values.name, level, filled, means, squares / np.where(filled > 1, filled - 1, np.nan)
