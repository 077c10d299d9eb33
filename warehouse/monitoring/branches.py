"""Each branch's records, and the shifts in them that are suspected or corrected."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from riskward.config.columns import MAX_BRANCHES
from riskward.types.alert import RECENT_DAYS
from riskward.types.branches import SAMPLED_IN_A_BRANCH, Branches, BranchShift
from riskward.types.monitoring import Checkups, Incumbent, to_day
from riskward.warehouse.models.earlier import as_scored, history_among, read_history_features
from riskward.warehouse.monitoring.arrivals import read_sample
from riskward.warehouse.working import Warehouse

SHIFT_ROWS = {"branch": pl.String, "feature": pl.String, "since": pl.Int32} | dict.fromkeys(
    ("factor", "amount", "logit_change"), pl.Float64
)


def sample_branches(warehouse: Warehouse) -> Branches | None:
    """Return a sample of each branch's latest records, or None if the site has no branches."""
    if not (field := warehouse.layout.branch):
        return None
    frame = read_sample(warehouse, SAMPLED_IN_A_BRANCH, field)
    if frame.is_empty():
        return None
    names, record_ids, dates, _, records, *features = frame.get_columns()
    days = dates.to_physical().to_numpy().astype(np.int64)
    weights = np.maximum(records.to_numpy() / SAMPLED_IN_A_BRANCH, 1)
    weights *= days > days[-1] - RECENT_DAYS
    shares = pl.DataFrame({"name": names, "share": weights / weights.sum()}).group_by("name").sum()
    largest = shares.drop_nulls().sort("share", "name", descending=True).head(MAX_BRANCHES)
    feature = field.name if field.role == "feature" else None
    checkups = Checkups(days, pl.DataFrame(features), record_ids)
    return Branches(checkups, names, dict(largest.rows()), feature)


def scorable(warehouse: Warehouse, branches: Branches, model: Incumbent) -> Branches:
    """Return the sample with the model's history features, and what it takes to undo them."""
    if not (features := history_among(warehouse, model.scorecard.features)):
        return branches
    return replace(
        branches,
        checkups=as_scored(warehouse, branches.checkups, model.scorecard.features),
        read_history=lambda ids, shifts: read_history_features(warehouse, ids, features, shifts),
    )


def read_corrections(
    warehouse: Warehouse, outcome: str, model_id: int | None = None
) -> list[BranchShift]:
    """Return the shifts that a model allows for: by default, the one in service."""
    return _read(warehouse, "branches/corrections", outcome=outcome, model_id=model_id)


def read_suspected(warehouse: Warehouse, outcome: str) -> list[BranchShift]:
    """Return the shifts that wait for results to bear them out."""
    return _read(warehouse, "branches/suspected", outcome=outcome)


def usable(warehouse: Warehouse, shifts: Sequence[BranchShift]) -> list[BranchShift]:
    """Return those of the shifts that today's settings still let a model allow for."""
    layout = warehouse.layout
    numbers = {field.name for field in layout.features if field.type == "number"}
    return [each for each in shifts if layout.branch in layout.features and each.feature in numbers]


def save_suspected(warehouse: Warehouse, outcome: str, shifts: Sequence[BranchShift]) -> None:
    """Leave these shifts, and no others, for retraining to weigh."""
    warehouse.database.run("branches/save_suspected", outcome=outcome, shifts=_rows(shifts))


def save_corrections(
    warehouse: Warehouse, outcome: str, model_id: int, shifts: Sequence[BranchShift]
) -> None:
    """Note the shifts that a new model allows for."""
    which = {"outcome": outcome, "model_id": model_id}
    warehouse.database.run("branches/save_corrections", shifts=_rows(shifts), **which)


def _read(warehouse: Warehouse, template: str, **values: object) -> list[BranchShift]:
    rows = warehouse.database.rows(template, **values)
    return [BranchShift(branch, name, to_day(since), *size) for branch, name, since, *size in rows]


def _rows(shifts: Sequence[BranchShift]) -> pl.DataFrame:
    return pl.DataFrame(shifts, SHIFT_ROWS, orient="row").cast({"since": pl.Date})
