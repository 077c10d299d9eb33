"""The records as they have been arriving, with or without results."""

import numpy as np
import polars as pl

from riskward.types.monitoring import SAMPLED_A_MONTH, WATCHED_MONTHS, Checkups, LatestBatch
from riskward.warehouse.columns.layout import Field
from riskward.warehouse.models.store import ServingModel
from riskward.warehouse.working import Warehouse


def read_sample(warehouse: Warehouse, a_month: int, branch: Field | None = None) -> pl.DataFrame:
    """Return up to so many of each watched month's records, or of each branch's in that month."""
    return warehouse.database.frame(
        "arrivals/checkups",
        fields=warehouse.layout.features,
        has_dates=bool(warehouse.settings.records.date),
        periods=WATCHED_MONTHS,
        sampled=a_month,
        branch=branch,
    )


def sample_checkups(warehouse: Warehouse) -> tuple[Checkups, pl.DataFrame]:
    """Return a sample of the latest records, and each month's number of records in all."""
    frame = read_sample(warehouse, SAMPLED_A_MONTH)
    record_ids, days, units, records, *features = frame.get_columns()
    sizes = pl.DataFrame({"unit": units, "records": records}).unique()
    sizes = sizes.group_by(period=pl.col("unit").dt.month_start()).agg(pl.col("records").sum())
    numbered = days.to_physical().to_numpy().astype(np.int64)
    return Checkups(numbered, pl.DataFrame(features), record_ids), sizes


def latest_batch(warehouse: Warehouse, model: ServingModel) -> LatestBatch:
    """Return what the latest night with new records brought of the model's features."""
    history = warehouse.layout.history
    fields = [warehouse.layout[name] for name in model.scorecard.features if name not in history]
    [(records, headers, *counts)] = warehouse.database.rows(
        "arrivals/newest_records", fields=fields, levels=model.scorecard.known_levels
    )
    given = {
        warehouse.layout[name].name for name in headers or () if name and warehouse.layout.get(name)
    }
    found = list(zip(fields, counts, strict=True))
    return LatestBatch(
        records,
        absent=[
            field.name
            for field, (filled, _) in found
            if records and not filled and field.name not in given and not field.rules.expression
        ],
        unknown={field.name: unknown for field, (_, unknown) in found if unknown},
    )
