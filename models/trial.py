"""Scores that are only looked at, never stored: a challenger's, or those of altered records."""

import polars as pl

from riskward.models.scoring import score
from riskward.records.model import TrainedModel
from riskward.records.monitoring import Incumbent


def trial_scores(model: Incumbent | TrainedModel, features: pl.DataFrame) -> pl.DataFrame:
    clipped = [
        values.clip(*model.bounds[values.name]) if values.name in model.bounds else values
        for values in features
    ]
    return score(model.scorecard, model.cuts, pl.DataFrame(clipped))
