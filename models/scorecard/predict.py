"""Scores that are only looked at, never stored: a challenger's, or those of altered records."""

import polars as pl

from riskward.models.scorecard.scoring import score
from riskward.types.model import TrainedModel
from riskward.types.monitoring import Incumbent


def predict(model: Incumbent | TrainedModel, features: pl.DataFrame) -> pl.DataFrame:
    clipped = [
        values.clip(*model.bounds[values.name]) if values.name in model.bounds else values
        for values in features
    ]
    return score(model.scorecard, model.cuts, pl.DataFrame(clipped))
