"""The way into the numbered stages in sql/monitoring, which share temporary tables."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from riskward.warehouse.db.database import Database
from riskward.warehouse.monitoring.subgroups import read_groupings
from riskward.warehouse.working import Warehouse


@dataclass(frozen=True)
class Stages:
    """The stages of one outcome, with the values that all of them are given."""

    database: Database
    context: dict[str, Any]
    changed_months: list[date]

    def rows(self, stage: str, **values: Any) -> list[tuple[Any, ...]]:
        """Run a stage, and return its rows."""
        return self.database.rows(f"monitoring/{stage}", **self.context, **values)

    def frame(self, stage: str, **values: Any) -> pl.DataFrame:
        """Run a stage, and return its rows as a frame."""
        return self.database.frame(f"monitoring/{stage}", **self.context, **values)


def find_changes(warehouse: Warehouse, outcome: str, model_id: int | None) -> Stages | None:
    """Run stages 0 to 2, and return the way to the rest, or None if nothing has changed."""
    database, settings = warehouse.database, warehouse.settings
    groupings = read_groupings(warehouse)
    context: dict[str, Any] = {
        "outcome": outcome,
        "model_id": model_id,
        "has_dates": bool(settings.records.date),
        "result_days": settings.result_days,
        "subgroups": groupings,
        "settings_digest": f"{settings.digest()}{[each.bands for each in groupings]}",
    }
    since, first_version = date.min, 0
    if database.value("monitoring/00_last_look", **context):
        [(since, first_version)] = database.rows("monitoring/01_earliest_change", **context)
    context |= {"since": since or date.max, "first_version": first_version or 0}
    [(months, is_new_model)] = database.rows("monitoring/02_changed_months", **context)
    context["is_stale"] = is_new_model or since == date.min
    return Stages(database, context, months or []) if months or is_new_model else None
