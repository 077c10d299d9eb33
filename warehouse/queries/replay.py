"""A site's history out of its warehouse, and the outcome of replaying it out of another."""

from typing import Any

import polars as pl

from riskward.config.settings import Settings, check_settings
from riskward.types.replay import Month, Overall
from riskward.warehouse.columns.layout import KEY_COLUMNS
from riskward.warehouse.db.database import Database
from riskward.warehouse.monitoring.subgroups import subgroup_fields
from riskward.warehouse.working import Warehouse

UNCHANGED = {
    "language",
    "result_days",
    "worklist_days",
    "recent_positive_days",
    "model",
    "tiers",
    "history",
}


def result_date_column(outcome: int) -> str:
    """Return the name under which `read_history` gives the dates of an outcome's results."""
    return f"date of outcome{outcome}"


def read_history(warehouse: Warehouse) -> tuple[pl.DataFrame, Settings]:
    """Return the cleaned records, and settings under which a site would read them unchanged."""
    layout, settings = warehouse.layout, warehouse.settings
    subgroups = subgroup_fields(layout)
    fields = [*layout.features, *(field for field in subgroups if field.role != "feature")]
    fields += [layout[name] for name in layout.windows if layout[name] not in fields]
    history = warehouse.database.frame("replay/history", fields=fields, layout=layout)
    columns: dict[str, dict[str, Any]] = {
        field.published: {
            "kind": field.type,
            "feature": field.rules.feature if field.role == "feature" else False,
            "aliases": field.rules.aliases,
        }
        for field in fields
    }
    outcomes = {}
    for index, outcome in enumerate(layout.outcomes):
        own, flag = layout.rule_of(outcome.name), f"eligible for outcome{index}"
        rule: dict[str, Any] = {"positive": ["1"], "negative": ["0"]}
        if outcome.name in layout.windows:
            rule = own.model_dump()
        if own.eligible:
            columns[flag] = {"kind": "number", "feature": False}
            rule["eligible"] = f'"{flag}" = 1'
        outcomes[outcome.published] = rule
    table = settings.model_dump(include={*UNCHANGED, "monitoring"}, exclude_defaults=True)
    table.setdefault("monitoring", {})["promotion"] = "automatic"
    keys = {role: name for role, name in KEY_COLUMNS.items() if name in history}
    table |= {"records": keys, "outcomes": outcomes, "columns": columns}
    return history, check_settings(table, "The replay's settings")


def read_losses(database: Database, frozen: pl.DataFrame) -> tuple[list[Month], list[Overall]]:
    """Return the monthly and overall figures, beside those of the first model's logits."""
    rows = database.rows("replay/months", frozen=frozen)
    overall = [Overall(row[0], row[2], *row[-2:]) for row in rows if row[1] is None]
    return [Month(*row) for row in rows if row[1]], overall
