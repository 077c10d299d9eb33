"""Columns that reach their records only after the results, as a follow-up does."""

from riskward.warehouse.working import Warehouse

MIN_RECORDS = 10
MIN_SHARE = 0.25
"""A slow laboratory is late now and then. A column that is late this often comes too late."""


def late_columns(warehouse: Warehouse, outcome: str) -> list[str]:
    """Return the features that were not known when their records' results came."""
    database = warehouse.database
    names = {name for (name,) in database.rows("models/columns_with_late_values", outcome=outcome)}
    if not (fields := [field for field in warehouse.layout.features if field.name in names]):
        return []
    limits = {"min_records": MIN_RECORDS, "min_share": MIN_SHARE}
    rows = database.rows("models/late_columns", outcome=outcome, fields=fields, **limits)
    return [name for (name,) in rows]
