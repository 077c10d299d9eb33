"""Score records with a stored scorecard, in polars alone."""

import polars as pl

from riskward.types.scorecard import (
    MIN_COVERAGE_FOR_LOW,
    CategoryTerm,
    Cuts,
    NumberTerm,
    Scorecard,
    Term,
)


def score(scorecard: Scorecard, cuts: Cuts, clipped: pl.DataFrame) -> pl.DataFrame:
    """The logit, risk, coverage and tier of each record, in the frame's order."""
    heights = {str(index): _height(term, clipped) for index, term in enumerate(scorecard.terms)}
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


def _height(term: Term, clipped: pl.DataFrame) -> pl.Expr:
    """Null where the record has no value for the term."""
    # By position, since polars would read a feature named `*` or `^a$` as a pattern.
    column = pl.nth(clipped.get_column_index(term.feature))
    if isinstance(term, CategoryTerm):
        return column.cast(pl.String).replace_strict(
            term.levels, default=None, return_dtype=pl.Float64
        )
    # Looking for NaN is far quicker than replacing none.
    has_nan = clipped[term.feature].cast(pl.Float64).is_nan().any()
    value = column.cast(pl.Float64)
    return _number(term, value.fill_nan(None) if has_nan else value)


def _number(term: NumberTerm, value: pl.Expr) -> pl.Expr:
    starts, constants, slopes, curves = (
        pl.Series(part, dtype=pl.Float64) for part in zip(*term.pieces, strict=True)
    )
    place = pl.lit(starts[1:]).search_sorted(value, "right")

    def own(part: pl.Series) -> pl.Expr:
        return pl.lit(part).gather(place) if len(part) > 1 else pl.lit(part.item())

    distance = value - term.typical
    slope = own(slopes) + distance * own(curves) if (curves != 0).any() else own(slopes)
    return own(constants) + distance * slope


def _tier(cuts: Cuts) -> pl.Expr:
    risk, thin = pl.col("risk"), pl.col("coverage") < MIN_COVERAGE_FOR_LOW
    return (
        pl.when(risk >= cuts.high)
        .then(pl.lit("high"))
        .when((risk >= cuts.medium) | thin)
        .then(pl.lit("medium"))
        .otherwise(pl.lit("low"))
    )
