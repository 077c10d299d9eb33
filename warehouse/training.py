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


class News(NamedTuple):
    """What has become of an outcome's results since its latest model."""

    results: int
    complete: int
    """Those of days with nothing pending."""
    seen: int | None
    """How many there were for the latest model, if it has ever had one."""
    arrived: bool


@dataclass(frozen=True)
class Labelled:
    """Records with a result, in the order of their ids."""

    record_ids: pl.Series
    checkup_dates: pl.Series
    training_set: TrainingSet


@dataclass(frozen=True)
class Weighed:
    """The results that retraining may use, oldest first, weighted by the chance of being tested."""

    keys: pl.DataFrame
    """record, person, date, day, label, weight, and held_out_risk under the model in service."""
    features: pl.DataFrame


def class_counts(warehouse: Warehouse, outcome: str) -> tuple[int, int]:
    """People with a positive result, and with a negative one."""
    [(positive, negative)] = warehouse.database.rows("models/class_counts", outcome=outcome)
    return positive, negative


def results_changed(warehouse: Warehouse, outcome: str) -> bool:
    """Since `note_weighed`, by what monitoring has summed up. Far quicker than `read_news`."""
    return bool(warehouse.database.value("models/has_new_results", outcome=outcome))


def note_weighed(warehouse: Warehouse, outcome: str) -> None:
    warehouse.database.run("models/note_weighed", outcome=outcome)


def read_news(warehouse: Warehouse, outcome: str) -> News:
    return News(*warehouse.database.rows("models/news", outcome=outcome)[0])


def read_labelled(warehouse: Warehouse, outcome: str, *, most: int = MOST_RECORDS) -> Labelled:
    """Every result there is, as a first model needs them."""
    fields = warehouse.layout.features
    frame = warehouse.database.frame(
        "models/training_set", outcome=outcome, fields=fields, most=_fitting(warehouse, most)
    )
    return to_labelled(warehouse, *_split(frame, len(fields)))


def read_weighed(warehouse: Warehouse, outcome: str) -> Weighed:
    fields = warehouse.layout.features
    frame = warehouse.database.frame(
        "models/weighed", outcome=outcome, fields=fields, most=_fitting(warehouse, MOST_RECORDS)
    )
    return Weighed(*_split(frame, len(fields)))


def to_labelled(warehouse: Warehouse, keys: pl.DataFrame, features: pl.DataFrame) -> Labelled:
    order = keys["record"].arg_sort()
    keys, features = keys[order], features[order] if features.width else features
    training_set = TrainingSet(
        features,
        keys["label"].to_numpy(),
        keys["person"].rank("dense").to_numpy().astype(np.int64),
        keys["weight"].to_numpy(),
        _bounds(warehouse, features),
        records_a_day(warehouse),
    )
    return Labelled(keys["record"], keys["date"], training_set)


def records_a_day(warehouse: Warehouse) -> float | None:
    rate: float | None = warehouse.database.value("models/records_a_day")
    return rate


def _split(frame: pl.DataFrame, features: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The leading columns start with a space, which no feature's name does."""
    columns, keys = frame.get_columns(), frame.width - features
    return pl.DataFrame(columns[:keys]).rename(str.strip), pl.DataFrame(columns[keys:])


def _fitting(warehouse: Warehouse, most: int) -> int:
    """Fewer records, where so many would not fit in memory."""
    return min(most, warehouse.settings.resources.training_records(len(warehouse.layout.features)))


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
        "models/bounds",
        numbers=features,
        features=names,
        lower=model.clip_lower,
        upper=model.clip_upper,
    )
    return {name: Bounds(*pair) for name, pair in zip(names, quantiles, strict=True)}
