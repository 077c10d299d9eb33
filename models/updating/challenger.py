"""A refit without the newest results, and how it does on them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from riskward.config.model import MIN_PER_CLASS
from riskward.models.data.folds import fewest_people
from riskward.models.data.sample import Floats
from riskward.models.metrics.logistic import logit
from riskward.models.scorecard.scoring import predict
from riskward.models.training.recalibration import Prior, Recalibration, fit_line
from riskward.models.updating.gate import Comparison, compare, offset_for_everyone
from riskward.types.model import TrainedModel, Untested
from riskward.types.monitoring import Incumbent, Results

OLD_TO_RECENT = 1 / 3
"""When recent records lead, how many from before the shift are taken for each one since."""
MIN_RECORDS = 500
MIN_RECENT_PER_CLASS = 5 * MIN_PER_CLASS

Fit = Callable[[slice], TrainedModel]
"""A function that trains on a slice of the history. Its held-out risks are in that order."""
Widen = Callable[[pl.DataFrame, pl.Series, Collection[str]], pl.DataFrame]
"""A function that adds to the features of some record ids the history features of these names."""


@dataclass(frozen=True)
class History:
    """Every result that may be used, with its record's features and the incumbent's logit."""

    results: Results
    record_ids: pl.Series
    features: pl.DataFrame
    persons: NDArray[np.int64]
    new_results: int
    """How many have come since the incumbent's terms were fitted."""
    records_a_day: float | None = None
    untested: Untested | None = None
    widen: Widen = lambda features, record_ids, names: features

    def predict(self, model: Incumbent | TrainedModel, rows: slice | Untested) -> pl.DataFrame:
        """Score some of the results, or some untested, with any history features of the model."""
        features, record_ids = (
            (self.features[rows], self.record_ids[rows])
            if isinstance(rows, slice)
            else (rows.features, rows.record_ids)
        )
        return predict(model, self.widen(features, record_ids, model.scorecard.features))

    def can_train(self, part: slice, people: int = MIN_PER_CLASS) -> bool:
        """Tell whether this part has enough people of each class to train on."""
        return fewest_people(self.results.labels[part] == 1, self.persons[part]) >= people

    def recent_part(self, end: int, onset: int | None) -> slice:
        """Return the records since a shift, with older ones only to make up the numbers."""
        if onset is None:
            return slice(0, end)
        since = len(self.results[:end].since(onset))
        count = max(int(since * (1 + OLD_TO_RECENT)), MIN_RECORDS)
        while count < end and not self.can_train(slice(end - count, end), MIN_RECENT_PER_CLASS):
            count *= 2
        return slice(max(end - count, 0), end)


class Challenger(NamedTuple):
    """A refit on part of the history, with its logits for the newest results and their verdict."""

    trained: TrainedModel
    part: slice
    logits: Floats
    comparison: Comparison


def best_challenger(
    history: History, split: int, onset: int | None, rival: Floats, fit: Fit
) -> Challenger:
    """Train on the results before `split`, and compare with the rival's logits for the rest.

    After a shift, old records mislead if other things now carry the risk, and still help if only
    its level moved. Where they are most of the records, both are tried.
    """
    parts = [history.recent_part(split, onset)]
    if parts[0].start > split / 2:
        parts.append(slice(0, split))

    def trial(part: slice) -> Challenger:
        trained = fit(part)
        logits = history.predict(trained, slice(split, None))["logit"].to_numpy()
        logits = intercept_since(onset, trained, history.results[part])(logits)
        return Challenger(trained, part, logits, compare(history.results[split:], rival, logits))

    return max(map(trial, parts), key=lambda challenger: challenger.comparison.saving)


def intercept_since(onset: int | None, trained: TrainedModel, results: Results) -> Recalibration:
    """Fit an intercept to the records since the shift alone, as older ones would bias it."""
    since = results if onset is None else results.since(onset)
    logits = logit(trained.held_out_risks)[len(results) - len(since) :]
    prior = Prior(offset_sd=0.5)
    if len(since) and np.ptp(since.weights):
        return Recalibration(offset_for_everyone(logits, since, prior))
    return Recalibration() if onset is None else fit_line(logits, since.labels, prior)[0]
