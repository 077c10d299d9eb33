"""Tonight's people to test."""

from collections.abc import Mapping

import polars as pl

from riskward.types.terms import KINDS
from riskward.warehouse.models.store import has_models
from riskward.warehouse.working import Warehouse

MIN_CONTRIBUTION = 0.01
"""A smaller contribution to the logit is no reason worth giving."""


def refresh_worklist(warehouse: Warehouse, phrases: Mapping[str, str]) -> None:
    """Rebuild the stored worklist, and put the reasons of new scores into words."""
    if not has_models(warehouse):
        return
    warehouse.database.run(
        "worklist/refresh",
        stored_columns=warehouse.stored_columns(),
        kinds=list(KINDS),
        language=warehouse.settings.language,
        min_contribution=MIN_CONTRIBUTION,
        **phrases,
    )


def read_worklist(warehouse: Warehouse, outcome: str) -> pl.DataFrame:
    """Return one outcome's worklist, riskiest first."""
    return warehouse.database.frame("worklist/rows", outcome=outcome)
