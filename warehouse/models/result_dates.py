"""When results came, which a study needs in order to train only on what was known at the time."""

import polars as pl

from riskward.warehouse.working import Warehouse


def read_result_dates(warehouse: Warehouse, outcome: str, record_ids: pl.Series) -> pl.Series:
    """For each of these records. Null where the files do not say."""
    dates = warehouse.database.frame("models/result_dates", outcome=outcome)
    records = record_ids.to_frame("record_id")
    return records.join(dates, "record_id", "left", maintain_order="left")["result_date"]
