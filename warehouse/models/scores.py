"""Clipped records out to the scorer, and their scores back."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from itertools import chain, pairwise

import polars as pl

from riskward.types.run import Run
from riskward.warehouse.models.earlier import history_among
from riskward.warehouse.models.store import ServingModel
from riskward.warehouse.working import Warehouse

BATCH_ROWS = 2 * 122_880
"""DuckDB reads a frame on one thread for each whole 122,880 rows."""
BATCH_CELLS = 10_000_000
"""This keeps a batch under 80 MB."""

Scorer = Callable[[pl.DataFrame], pl.DataFrame]


def append_scores(
    warehouse: Warehouse, run: Run, model: ServingModel, score: Scorer, since: date, until: date
) -> None:
    """Score whatever needs it, of the days from `since` to before `until`, in batches.

    Call it in a transaction.
    """
    database, used = warehouse.database, model.scorecard.features
    fields = [field for field in warehouse.layout.features if field.name in used]
    which = {"outcome": model.outcome, "model_id": model.model_id}
    last_score_id = database.value("scoring/last_score_id")
    next_id, size = last_score_id + 1, min(BATCH_ROWS, BATCH_CELLS // (len(used) + 4))
    chosen = database.dicts(
        "scoring/choose",
        size=size,
        last_score_id=last_score_id,
        since=since,
        until=until,
        worklist_days=warehouse.settings.worklist_days,
        has_dates=bool(warehouse.settings.records.date),
        **which,
    )
    if history := history_among(warehouse, used if chosen else ()):
        database.run("history/for_scoring", features=history)
    read = partial(database.frame, "scoring/batch", fields=fields, history=history, **which)
    batches = (read(bounds=model.bounds, **batch) for batch in chosen)
    for scored in _scored(batches, score):
        database.run(
            "scoring/append",
            scored=scored.with_columns(score_id=next_id + pl.int_range(pl.len())),
            last_score_id=last_score_id,
            has_terms=bool(used),
            night=run.night,
            run_id=run.run_id,
            audit_share=warehouse.settings.monitoring.audit_share,
            **which,
        )
        next_id += len(scored)
    if history:
        database.run("history/keep", features=history, last_score_id=last_score_id)


def _scored(batches: Iterator[pl.DataFrame], score: Scorer) -> Iterator[pl.DataFrame]:
    """Score each batch on a thread, while DuckDB stores the one before and reads the one after."""

    def with_scores(clipped: pl.DataFrame) -> pl.DataFrame:
        return clipped[:, :3].rename(str.strip).hstack(score(clipped)).sort("version_id")

    with ThreadPoolExecutor(1) as beside:
        started = (beside.submit(with_scores, clipped) for clipped in batches)
        for scoring, _ in pairwise(chain(started, [None])):
            assert scoring is not None
            yield scoring.result()
