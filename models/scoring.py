"""Score records with a stored scorecard, in polars alone."""

import polars as pl

from riskward.records.scorecard import (
    MIN_COVERAGE_FOR_LOW,
    CategoryTerm,
    Cuts,
    NumberTerm,
    Piece,
    Scorecard,
)


def score(scorecard: Scorecard, cuts: Cuts, clipped: pl.DataFrame) -> pl.DataFrame:
    """The logit, risk, coverage and tier of each record, in the frame's order."""
    # Each term is null where the record has no value for it. Columns go by position, since
    # polars would read a feature named `*` or `^a$` as a pattern.
    heights = {
        str(index): _number(term, column) if isinstance(term, NumberTerm) else _level(term, column)
        for index, term in enumerate(scorecard.terms)
        for column in [pl.nth(clipped.get_column_index(term.feature))]
    }
    logit, coverage = pl.repeat(scorecard.intercept, pl.len(), dtype=pl.Float64), pl.lit(0.0)
    for name, term in zip(heights, scorecard.terms, strict=True):
        logit += pl.col(name).fill_null(term.missing)
        coverage += pl.col(name).is_not_null() * term.importance
    frame = clipped.lazy().select(**heights) if heights else clipped.lazy()
    risk = 1 / (1 + (-pl.col("logit")).exp())
    return (
        frame.select(logit=logit, coverage=coverage.round(12))
        .select("logit", risk.alias("risk"), "coverage")
        .with_columns(tier=_tier(cuts))
        # The streaming engine takes six times as long over so many small expressions.
        .collect(engine="in-memory")
    )


def _number(term: NumberTerm, column: pl.Expr) -> pl.Expr:
    value = column.cast(pl.Float64).fill_nan(None)
    pieces = pl.DataFrame(term.pieces, schema=dict.fromkeys(Piece._fields, pl.Float64))
    place = pl.lit(pieces["start"]).search_sorted(value.fill_null(term.typical), "right") - 1
    constant, slope, curve = (pl.lit(part).gather(place) for part in pieces.drop("start"))
    distance = value - term.typical
    return constant + distance * (slope + distance * curve)


def _level(term: CategoryTerm, column: pl.Expr) -> pl.Expr:
    return column.cast(pl.String).replace_strict(term.levels, default=None, return_dtype=pl.Float64)


def _tier(cuts: Cuts) -> pl.Expr:
    risk, thin = pl.col("risk"), pl.col("coverage") < MIN_COVERAGE_FOR_LOW
    return (
        pl.when(risk >= cuts.high)
        .then(pl.lit("high"))
        .when((risk >= cuts.medium) | thin)
        .then(pl.lit("medium"))
        .otherwise(pl.lit("low"))
    )
