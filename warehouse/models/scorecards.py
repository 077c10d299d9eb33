"""A scorecard as rows of `model_terms`, and back."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import polars as pl

from riskward.types.scorecard import Bounds, CategoryTerm, NumberTerm, Piece, Scorecard, Term
from riskward.warehouse.db.database import Database


class TrainingSize(NamedTuple):
    """The people that a model was fitted on, and the features that it tried and did without."""

    people: int
    positives: int
    rejected_features: int


class _Row(NamedTuple):
    feature: str | None
    kind: str | None
    piece: str
    start: float | None = None
    level: str | None = None
    constant: float = 0.0
    slope: float = 0.0
    curve: float = 0.0
    typical: float | None = None
    typical_level: str | None = None
    importance: float | None = None
    missing_importance: float | None = None


TEXT_COLUMNS = ("feature", "kind", "piece", "level", "typical_level")


def scorecard_rows(scorecard: Scorecard) -> pl.DataFrame:
    """Return the scorecard as rows of `model_terms`."""
    rows = [_Row(None, None, "baseline", constant=scorecard.intercept)]
    rows += [row for term in scorecard.terms for row in _term_rows(term)]
    schema = {name: pl.String if name in TEXT_COLUMNS else pl.Float64 for name in _Row._fields}
    return pl.DataFrame(rows, schema=schema, orient="row")


def _term_rows(term: Term) -> Iterator[_Row]:
    shared = _Row(
        term.feature,
        None,
        "",
        importance=term.importance,
        missing_importance=term.missing_importance,
    )
    if isinstance(term, NumberTerm):
        shared = shared._replace(kind="number", piece="range", typical=term.typical)
        yield from (shared._replace(**piece._asdict()) for piece in term.pieces)
    else:
        shared = shared._replace(kind="category", piece="level", typical_level=term.typical)
        yield from (
            shared._replace(level=level, constant=add) for level, add in term.levels.items()
        )
    yield shared._replace(piece="missing", constant=term.missing)


def read_bounds(database: Database, model_id: int) -> dict[str, Bounds]:
    """Return the range that the model clips each number to."""
    rows = database.rows("models/bounds_of", model_id=model_id)
    return {feature: Bounds(*limits) for feature, *limits in rows}


def read_training_size(database: Database, model_id: int) -> TrainingSize:
    """Return the size of the model's training set, or of its base model's if it is a correction."""
    [row] = database.rows("models/training_size", model_id=model_id)
    return TrainingSize(*row)


def read_scorecard(database: Database, model_id: int) -> Scorecard:
    """Return the model's scorecard from its rows of `model_terms`."""
    intercept, terms = 0.0, list[Term]()
    rows = database.dicts("models/terms", model_id=model_id)
    for feature, group in groupby(rows, lambda row: row["feature"]):
        # The piece for missing values sorts last: it has neither a start nor a level.
        *pieces, last = group
        missing = last["constant"]
        importances = last["importance"], last["missing_importance"] or 0.0
        if feature is None:
            intercept = last["constant"]
        elif last["kind"] == "number":
            ranges = tuple(Piece(*(row[name] for name in Piece._fields)) for row in pieces)
            terms.append(NumberTerm(feature, ranges, missing, last["typical"], *importances))
        else:
            levels = {row["level"]: row["constant"] for row in pieces}
            terms.append(
                CategoryTerm(feature, levels, missing, last["typical_level"], *importances)
            )
    return Scorecard(intercept, tuple(terms))
