"""History in a night: the features that help a fit, and their words on the worklist."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.models.data.sample import Indices
from riskward.models.metrics.auc import auc_either_way
from riskward.models.training.earlier import choose_history
from riskward.models.training.leaks import MIN_RECORDS, SEPARATING_AUC
from riskward.reports.i18n.translator import Translator, catalogue
from riskward.types.branches import BranchShift
from riskward.types.earlier import HistoryFeature
from riskward.types.model import TrainingSet
from riskward.warehouse.models.earlier import history_in_use, read_history_features, with_history
from riskward.warehouse.models.training_data import clipping_bounds
from riskward.warehouse.working import Warehouse

MAX_NUMBERS = 100
"""Of more numbers, only those that are filled most often have their history tried."""
SLOTS = ("feature", "value", "before", "ago", "effect", "comma")
"""In the order that SQL fills them."""


class Wording(NamedTuple):
    """What `sql/history/reasons.sql` needs to put history into words."""

    features: Sequence[HistoryFeature]
    context: Sequence[HistoryFeature]
    """Those that the words quote, whether or not a model uses them."""
    phrases: Mapping[str, str]


def history_wording(warehouse: Warehouse, say: Translator) -> Wording:
    """Return the wording of the history features that any score may have."""
    features = history_in_use(warehouse, ever=True)
    sourced = [each for each in features if each.source]
    context = {each._replace(summary=s) for each in sourced for s in ("previous", "earlier mean")}
    keys = [key for key in catalogue() if key.startswith("earlier.")]
    slots = {name: f"{{{place}}}" for place, name in enumerate(SLOTS)}
    phrases = {key.removeprefix("earlier."): say(key, count="{0}", **slots) for key in keys}
    return Wording(features, sorted(context), phrases)


def add_history(
    warehouse: Warehouse, records: TrainingSet, record_ids: pl.Series, shifts: Sequence[BranchShift]
) -> tuple[TrainingSet, Collection[str]]:
    """Return the records with the history that any fold chose, and the features that leak."""
    if not (candidates := _candidates(warehouse, records)):
        return records, ()
    leaking: list[str] = []
    sources = {each.name: each.source or each.name for each in candidates}

    def read(rows: Indices) -> pl.DataFrame:
        frame = read_history_features(warehouse, record_ids[rows], candidates, shifts)
        labels = records.labels[rows].astype(bool)
        of_results = [each for each in candidates if each.of_results]
        given = {each.source for each in of_results if _gives_away(frame[each.name], labels)}
        leaking.extend(each.name for each in of_results if each.source in given)
        return pl.DataFrame([c for c in frame if c.count() and c.name not in leaking])

    if (choices := choose_history(records, warehouse.settings.model, read, sources)) is None:
        return records, leaking
    features = with_history(warehouse, records.features, record_ids, choices.names, shifts)
    added = pl.DataFrame([features[name] for name in choices.names])
    bounds = {**records.bounds, **clipping_bounds(warehouse, added)}
    if untested := records.untested:
        theirs = with_history(
            warehouse, untested.features, untested.record_ids, choices.names, shifts
        )
        untested = replace(untested, features=theirs)
    records = replace(records, features=features, bounds=bounds, untested=untested, choices=choices)
    return records, leaking


def _candidates(warehouse: Warehouse, records: TrainingSet) -> list[HistoryFeature]:
    """Return the history features to try. A column that is left out as a leak has none."""
    if not (warehouse.layout.history and warehouse.database.value("history/anyone_returns")):
        return []
    numbers = [column for column in records.features if column.dtype.is_float()]
    tried = {None, *(c.name for c in sorted(numbers, key=pl.Series.null_count)[:MAX_NUMBERS])}
    return [f for f in warehouse.layout.history.values() if f.of_results or f.source in tried]


def _gives_away(earlier: pl.Series, labels: np.ndarray) -> bool:
    """Tell whether earlier results all but equal the later ones, as a repeated final fate does."""
    filled = earlier.is_not_null().to_numpy()
    known = labels[filled]
    if min(known.sum(), (~known).sum()) < MIN_RECORDS:
        return False
    return bool(auc_either_way(earlier.to_numpy()[filled], known) >= SEPARATING_AUC)
