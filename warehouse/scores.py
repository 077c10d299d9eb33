"""Clipped records out to the scorer, and their scores back."""

from collections.abc import Callable

import polars as pl

from riskward.records.run import Run
from riskward.warehouse.model_store import ServingModel
from riskward.warehouse.working import Warehouse

BATCH_CELLS = 8_000_000
"""About 64 MB of values at a time."""


def append_scores(
    warehouse: Warehouse,
    run: Run,
    model: ServingModel,
    score: Callable[[pl.DataFrame], pl.DataFrame],
) -> None:
    """Score whatever needs it, in batches. Call it in a transaction."""
    database = warehouse.database
    used = {term.feature for term in model.scorecard.terms}
    fields = [field for field in warehouse.layout.features if field.name in used]
    which = {"outcome": model.outcome, "model_id": model.model_id}
    last_score_id = database.value("scoring/last_id")
    for first, last in database.rows(
        "scoring/choose", batch=BATCH_CELLS // (len(used) + 4), **which
    ):
        clipped = database.frame("scoring/batch", fields=fields, first=first, last=last, **which)
        ids = clipped.select(version_id=" version", record_id=" record")
        database.run(
            "scoring/append",
            scored=ids.hstack(score(clipped)).sort("version_id").with_row_index("place", 1),
            last_score_id=last_score_id,
            has_terms=bool(used),
            night=run.night,
            run_id=run.run_id,
            audit_share=warehouse.settings.monitoring.audit_share,
            **which,
        )
