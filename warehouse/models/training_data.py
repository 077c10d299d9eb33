"""The records that a model learns from."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from riskward.types.model import TrainingSet, Untested
from riskward.types.monitoring import SuspectedOffset, to_day
from riskward.types.scorecard import Bounds
from riskward.warehouse.working import Warehouse

MAX_RECORDS = 200_000
"""The newest results that retraining uses."""
MAX_SAMPLED = 100_000
"""Past this many results, a sample that favours the rarer class trains as good a model."""
MAX_UNTESTED = 20_000
"""Enough to place a tier's share of the people within a point."""


class ResultCounts(NamedTuple):
    """The numbers of an outcome's results, now and at its latest model."""

    outcome: str
    records: int
    """Those that are eligible and not held."""
    positives: int
    results: int
    complete: int
    """Those of days with nothing pending."""
    unlabelled: int
    """The records of those days that have no result."""
    seen: int | None
    """How many there were for the latest model, if it has ever had one."""
    arrived: bool
    """Whether any complete results have come since then."""


@dataclass(frozen=True)
class TrainingData:
    """Records with a result, in the order of their ids."""

    record_ids: pl.Series
    checkup_dates: pl.Series
    training_set: TrainingSet


@dataclass(frozen=True)
class WeightedResults:
    """Records with a result, each with the number of records that it stands for."""

    keys: pl.DataFrame
    """Its columns are record, person, date, label and weight."""
    features: pl.DataFrame

    def __getitem__(self, rows: slice | pl.Series) -> Self:
        return type(self)(
            self.keys[rows], self.features[rows] if self.features.width else self.features
        )

    @cached_property
    def people(self) -> tuple[int, int]:
        """Return how many people have a positive result, and how many a negative one."""
        persons, is_positive = self.keys["person"], self.keys["label"] == 1
        return persons.filter(is_positive).n_unique(), persons.filter(~is_positive).n_unique()

    def in_order_of_ids(self) -> Self:
        """Return the records sorted by id, so that no fit depends on the order of loading."""
        return self[self.keys["record"].arg_sort()]

    def without_bounds(self) -> TrainingSet:
        """Return these records as a training set that has no clipping bounds yet."""
        persons = self.keys["person"].rank("dense").to_numpy().astype(np.int64)
        labels, weights = self.keys["label"].to_numpy(), self.keys["weight"].to_numpy()
        return TrainingSet(self.features, labels, persons, weights, {})


def read_result_counts(warehouse: Warehouse, outcome: str) -> ResultCounts:
    """Count the outcome's results, and compare them with those of its latest model.

    Until the next call, these counts give `read_all_results` and `read_untested` those results.
    """
    return ResultCounts(
        outcome, *warehouse.database.rows("models/result_counts", outcome=outcome)[0]
    )


def read_all_results(
    warehouse: Warehouse, counts: ResultCounts, *, most: int = MAX_SAMPLED
) -> WeightedResults:
    """Return every counted record with a result, or a weighted sample of `most`, in no order."""
    return _read(warehouse, "models/all_results", counts.outcome, most)


def read_weighted_results(warehouse: Warehouse, outcome: str) -> WeightedResults:
    """Return the results for retraining, oldest first, weighted by the chance of being tested.

    Their keys also have the day, and the held_out_risk under the model in service.
    """
    return _read(warehouse, "models/weighted_results", outcome, MAX_RECORDS)


def read_untested(
    warehouse: Warehouse, results: WeightedResults, counts: ResultCounts
) -> Untested | None:
    """Return a sample of those who went untested, from the month of these results' first day on."""
    if not (counts.unlabelled and (fields := warehouse.layout.features)):
        return None
    since = results.keys["day"][0].replace(day=1) if "day" in results.keys else date.min
    most = min(MAX_UNTESTED, warehouse.settings.resources.training_records(len(fields)))
    frame = warehouse.database.frame(
        "models/untested",
        outcome=counts.outcome,
        fields=fields,
        since=since,
        most=most,
        has_dates=bool(warehouse.settings.records.date),
    )
    if frame.is_empty():
        return None
    record_ids, days, totals, *features = frame.get_columns()
    weight = totals[0] / len(days)
    return Untested(pl.DataFrame(features), days.cast(pl.Int64).to_numpy(), weight, record_ids)


def to_training_data(warehouse: Warehouse, results: WeightedResults) -> TrainingData:
    """Put the records in the order of their ids, and add their clipping bounds."""
    results = results.in_order_of_ids()
    training_set = replace(
        results.without_bounds(),
        bounds=clipping_bounds(warehouse, results.features),
        records_a_day=records_a_day(warehouse),
    )
    return TrainingData(results.keys["record"], results.keys["date"], training_set)


def records_a_day(warehouse: Warehouse) -> float | None:
    """Return how many checkups the site sees on a working day, or None if it has no dates."""
    rate: float | None = warehouse.database.value("models/records_a_day")
    return rate


def read_result_dates(warehouse: Warehouse, outcome: str, record_ids: pl.Series) -> pl.Series:
    """Return the day that each of these records' result came, or null if the files do not say."""
    dates = warehouse.database.frame("models/result_dates", outcome=outcome)
    records = record_ids.to_frame("record_id")
    return records.join(dates, "record_id", "left", maintain_order="left")["result_date"]


def read_suspected_offset(warehouse: Warehouse, outcome: str) -> SuspectedOffset | None:
    """Return the offset in the logits that monitoring puts down to a shifted reading, if any."""
    rows = warehouse.database.rows("models/suspected_offset", outcome=outcome)
    return next((SuspectedOffset(to_day(onset), offset) for onset, offset in rows), None)


def _read(warehouse: Warehouse, template: str, outcome: str, most: int) -> WeightedResults:
    """Read at most `most` records, and fewer where so many would not fit in memory."""
    fields = warehouse.layout.features
    most = min(most, warehouse.settings.resources.training_records(len(fields)))
    frame = warehouse.database.frame(template, outcome=outcome, fields=fields, most=most)
    columns, keys = frame.get_columns(), frame.width - len(fields)
    return WeightedResults(
        pl.DataFrame(columns[:keys]).rename(str.strip), pl.DataFrame(columns[keys:])
    )


def clipping_bounds(warehouse: Warehouse, features: pl.DataFrame) -> dict[str, Bounds]:
    """Return the bounds of each number that has more than a few values."""
    model = warehouse.settings.model
    names = [column.name for column in features if column.dtype.is_float()]

    def has_many(values: pl.Series) -> bool:
        return values.drop_nulls().n_unique() > model.few_values

    # The first records mostly settle it.
    names = [n for n in names if has_many(features[n].head(1000)) or has_many(features[n])]
    if not names:
        return {}
    numbers = pl.DataFrame([features[name] for name in names])
    ends = (numbers.quantile(end, "linear").row(0) for end in (model.clip_lower, model.clip_upper))
    return {name: Bounds(*pair) for name, *pair in zip(names, *ends, strict=True)}
