"""The records that a model learns from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.records.model import TrainingSet
from riskward.records.scorecard import Bounds
from riskward.warehouse.working import Warehouse

MOST_RECORDS = 200_000
"""Past this many results, a weighted sample of them trains as good a model."""


class ClassCounts(NamedTuple):
    positive_people: int
    negative_people: int
    new_results: int


@dataclass(frozen=True)
class Labelled:
    """Records with a result, in the order of their ids."""

    record_ids: pl.Series
    checkup_dates: pl.Series
    training_set: TrainingSet


def class_counts(warehouse: Warehouse, outcome: str) -> ClassCounts:
    return ClassCounts(*warehouse.database.rows("models/class_counts", outcome=outcome)[0])


def read_labelled(
    warehouse: Warehouse, outcome: str, *, only_complete: bool, most: int = MOST_RECORDS
) -> Labelled:
    database = warehouse.database
    frame = database.frame(
        "models/training_set",
        outcome=outcome,
        fields=warehouse.layout.features,
        only_complete=only_complete,
        most=most,
    ).sort(" record")
    records, persons, dates, labels, weights, *columns = frame.get_columns()
    features = pl.DataFrame(columns)
    training_set = TrainingSet(
        features,
        labels.to_numpy(),
        persons.rank("dense").to_numpy().astype(np.int64),
        weights.to_numpy(),
        _bounds(warehouse, features),
        database.value("models/records_a_day"),
    )
    return Labelled(records, dates, training_set)


def _bounds(warehouse: Warehouse, features: pl.DataFrame) -> dict[str, Bounds]:
    model = warehouse.settings.model
    names = [
        column.name
        for column in features
        if column.dtype.is_float() and column.drop_nulls().n_unique() > model.few_values
    ]
    if not names:
        return {}
    [quantiles] = warehouse.database.rows(
        "models/bounds", features=names, lower=model.clip_lower, upper=model.clip_upper
    )
    return {name: Bounds(*pair) for name, pair in zip(names, quantiles, strict=True)}
