"""A scorecard as rows of `model_terms`, and back.

A term's rows have its name in `feature`. A term over several features lists them in further rows,
whose piece is `feature`, with the position in `start` and the feature's name in `level`.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import polars as pl

from riskward.types.scorecard import Scorecard, Term, TermRow
from riskward.types.terms import KINDS
from riskward.warehouse.db.database import Database

TEXT_COLUMNS = ("feature", "kind", "piece", "level", "second_level", "typical_level")


def scorecard_rows(scorecard: Scorecard) -> pl.DataFrame:
    """Return the scorecard as rows of `model_terms`."""
    rows = [TermRow("baseline", scorecard.intercept)]
    rows += [row for term in scorecard.terms for row in _term_rows(term)]
    schema = {name: pl.String if name in TEXT_COLUMNS else pl.Float64 for name in TermRow._fields}
    return pl.DataFrame(rows, schema=schema, orient="row")


def ordered_rows(scorecard: Scorecard) -> list[dict[str, Any]]:
    """Return the scorecard's rows as `sql/models/terms.sql` would, had it been stored."""
    order = [
        -pl.col("importance"),
        "feature",
        "kind",
        pl.col("piece") == "missing",
        "start",
        "level",
    ]
    return scorecard_rows(scorecard).sort(order, nulls_last=True, maintain_order=True).to_dicts()


def _term_rows(term: Term) -> Iterator[TermRow]:
    listed = [TermRow("feature", start=at, level=name) for at, name in enumerate(term.features)]
    for row in [*term.rows(), *(listed if len(listed) > 1 else [])]:
        yield row._replace(
            feature=term.name,
            kind=term.kind,
            importance=term.importance,
            missing_importance=term.missing_importance,
        )


def read_scorecard(database: Database, model_id: int) -> Scorecard:
    """Return the model's scorecard from its rows of `model_terms`."""
    rows = database.dicts("models/terms", model_id=model_id)
    return scorecard_from(TermRow(**row) for row in rows)


def scorecard_from(term_rows: Iterable[TermRow]) -> Scorecard:
    """Rebuild a scorecard from its rows, which are in the order of `sql/models/terms.sql`."""
    *rows, baseline = term_rows
    terms = []
    for (name, kind), group in groupby(rows, lambda row: (str(row.feature), str(row.kind))):
        *others, missing = group
        features = [str(row.level) for row in others if row.piece == "feature"] or [name]
        pieces = [row for row in others if row.piece != "feature"]
        terms.append(KINDS[kind].from_rows(features, pieces, missing))
    return Scorecard(baseline.constant, tuple(terms))
