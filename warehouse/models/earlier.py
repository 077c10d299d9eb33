"""History features out of the warehouse. `sql/history/macros.sql` defines them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from riskward.types.branches import BranchShift
from riskward.types.earlier import HistoryFeature
from riskward.types.monitoring import Checkups
from riskward.warehouse.working import Warehouse


def history_among(warehouse: Warehouse, names: Collection[str]) -> list[HistoryFeature]:
    """Return the history features that have one of these names."""
    return [each for name, each in warehouse.layout.history.items() if name in names]


def history_in_use(warehouse: Warehouse, *, ever: bool = False) -> list[HistoryFeature]:
    """Return the history features of the models that score, or of all that `ever` did."""
    if not warehouse.layout.history:
        return []
    used = warehouse.database.rows("history/used")
    return history_among(warehouse, {name for name, scores in used if scores or ever})


def read_history_features(
    warehouse: Warehouse,
    record_ids: pl.Series,
    features: Sequence[HistoryFeature],
    shifts: Sequence[BranchShift] = (),
) -> pl.DataFrame:
    """Return these features of these records, in the order of each, with these shifts undone."""
    wanted = record_ids.to_frame("record_id").with_row_index("place")
    return warehouse.database.frame(
        "history/read",
        wanted=wanted,
        features=features,
        shifts=shifts,
        branch=warehouse.layout.branch,
    )


def with_history(
    warehouse: Warehouse,
    frame: pl.DataFrame,
    record_ids: pl.Series,
    names: Collection[str],
    shifts: Sequence[BranchShift] = (),
) -> pl.DataFrame:
    """Return the records' frame with those of these features that it lacks and history gives."""
    features = history_among(warehouse, {*names} - {*frame.columns})
    if not features:
        return frame
    return pl.DataFrame([*frame, *read_history_features(warehouse, record_ids, features, shifts)])


def as_scored(warehouse: Warehouse, checkups: Checkups, names: Collection[str]) -> Checkups:
    """Return the checkups with the history features among these, so that a model can score them."""
    if not history_among(warehouse, names):
        return checkups
    assert checkups.record_ids is not None
    features = with_history(warehouse, checkups.features, checkups.record_ids, names)
    return checkups._replace(features=features)


def retire_outdated_scores(warehouse: Warehouse, outcome: str) -> None:
    """Retire each score whose person's earlier visits now give another history."""
    if features := history_in_use(warehouse, ever=True):
        warehouse.database.run("history/retire_scores", outcome=outcome, features=features)


@contextmanager
def erasing_from_histories(warehouse: Warehouse, load_id: int) -> Iterator[None]:
    """Erase the scores whose history came from the load that the block makes void."""
    if has_history := bool(history_in_use(warehouse, ever=True)):
        warehouse.database.run("history/void_people", load_id=load_id)
    yield
    if has_history and (features := history_in_use(warehouse, ever=True)):
        warehouse.database.run("history/void_scores", features=features)
