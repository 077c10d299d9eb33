"""Score records with a stored scorecard, in polars alone."""

import polars as pl

from riskward.types.model import TrainedModel
from riskward.types.monitoring import Incumbent
from riskward.types.scorecard import MIN_COVERAGE_FOR_LOW, Cuts, FeatureType, Scorecard


def score(scorecard: Scorecard, cuts: Cuts, clipped: pl.DataFrame) -> pl.DataFrame:
    """Return the logit, risk, coverage and tier of each record, in the frame's order."""
    values = {name: _value(clipped, name, type_) for name, type_ in scorecard.features.items()}
    added = {str(index): term.contribution(values) for index, term in enumerate(scorecard.terms)}
    logit, coverage = pl.repeat(scorecard.intercept, pl.len(), dtype=pl.Float64), pl.lit(0.0)
    for name, term, share in zip(added, scorecard.terms, scorecard.coverages, strict=True):
        logit += pl.col(name).fill_null(term.missing)
        coverage += pl.col(name).is_not_null() * share
    if shares := scorecard.coverages_today:
        today = (pl.col(name).is_not_null() * s for name, s in zip(added, shares, strict=True))
        coverage = pl.max_horizontal(coverage, pl.sum_horizontal(today))
    frame = clipped.lazy().select(**added) if added else clipped.lazy()
    risk = 1 / (1 + (-pl.col("logit")).exp())
    return (
        frame.select(logit=logit, coverage=coverage.round(12))
        .select("logit", risk.alias("risk"), "coverage")
        .with_columns(tier=_tier(cuts))
        # The streaming engine takes six times as long over so many small expressions.
        .collect(engine="in-memory")
    )


def predict(model: Incumbent | TrainedModel, features: pl.DataFrame) -> pl.DataFrame:
    """Clip the records and score them. Scores that are to be stored are clipped in SQL instead."""
    clipped = features.with_columns(
        pl.nth(place).clip(*model.bounds[name])
        for place, name in enumerate(features.columns)
        if name in model.bounds
    )
    return score(model.scorecard, model.cuts, clipped)


def _value(clipped: pl.DataFrame, feature: str, type_: FeatureType) -> pl.Expr:
    # By position, since polars would read a feature named `*` or `^a$` as a pattern.
    column = pl.nth(clipped.get_column_index(feature))
    return column.cast(pl.Float64).fill_nan(None) if type_ == "number" else column.cast(pl.String)


def _tier(cuts: Cuts) -> pl.Expr:
    """Apply the tier rule. Its twin in SQL is the macro `tier` of `sql/scoring/macros.sql`."""
    risk, low_coverage = pl.col("risk"), pl.col("coverage") < MIN_COVERAGE_FOR_LOW
    return (
        pl.when(risk >= cuts.high)
        .then(pl.lit("high"))
        .when((risk >= cuts.medium) | low_coverage)
        .then(pl.lit("medium"))
        .otherwise(pl.lit("low"))
    )
