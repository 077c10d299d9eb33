"""Alerts stay open while their cause stands."""

import json
from collections.abc import Collection, Sequence
from datetime import date

import polars as pl

from riskward.records.alert import Alert
from riskward.warehouse.working import Warehouse

COLUMNS = ("kind", "severity", "subject", "cause", "facts", "message")


def keep_open(
    warehouse: Warehouse,
    night: date,
    outcome: str | None,
    kinds: Collection[str],
    standing: Sequence[tuple[Alert, str]],
) -> None:
    """Raise the standing alerts, each with its message, and clear the others of these kinds."""
    rows = [
        (alert.kind, alert.severity, alert.subject, alert.cause, json.dumps(alert.facts), message)
        for alert, message in standing
    ]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(COLUMNS, pl.String), orient="row")
    warehouse.database.run(
        "alerts/keep_open", night=night, outcome=outcome, kinds=list(kinds), standing=frame
    )
