"""A stored model into a file for another centre, and such a file into a site."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from math import isfinite
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from riskward.config.columns import Column
from riskward.config.model_file import Card, ModelFile
from riskward.errors import InputError, QueryError
from riskward.types.monitoring import Incumbent
from riskward.types.run import Run
from riskward.types.scorecard import Bounds, Cuts, Scorecard, TermRow
from riskward.warehouse.columns.layout import Field, Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.models.saving import NewModel, save_model
from riskward.warehouse.models.scorecards import scorecard_from
from riskward.warehouse.models.service import put_in_service
from riskward.warehouse.models.store import read_model
from riskward.warehouse.working import Warehouse

OF_THE_FILES = {"convert", "date_format", "decimal", "feature", "missing", "per_person", "age_from"}
"""The parts of a column's line that describe one centre's files, and not the measurement."""
NO_RECORDS = {"record_id": pl.String, "label": pl.Int8, "weight": pl.Float64, "fold": pl.Int16}


def to_model_file(database: Database, layout: Layout, model_id: int) -> ModelFile:
    """Return a stored model with its contract and its card, and nothing of its records."""
    if (model := read_model(database, layout, model_id)) is None:
        raise QueryError(
            f"Model {model_id} uses a column that the settings have since changed. "
            "Run a night, and take the model that it puts in service."
        )
    [card] = database.dicts("models/card", model_id=model_id)
    rows = database.dicts("models/terms", model_id=model_id)
    return model_file_of(
        layout, model.outcome, model.scorecard, model.bounds, model.cuts, Card(**card), rows
    )


def model_file_of(
    layout: Layout,
    outcome: str,
    scorecard: Scorecard,
    bounds: Mapping[str, Bounds],
    cuts: Cuts,
    card: Card,
    rows: Iterable[Mapping[str, Any]],
) -> ModelFile:
    """Return the file of a scorecard that has these rows, and was fitted on these columns."""
    rule = layout.rule_of(outcome)
    fields = layout.inputs_of(scorecard.features)
    fields = _with_inputs(layout, [*fields, *_named_in(layout, rule.eligible)])
    if rule.is_measured and not rule.within_days:
        fields.append(layout[outcome])
    return ModelFile(
        format="riskward model 1",
        outcome=outcome,
        rule=rule,
        columns={field.name: _contract(field, field == layout.branch) for field in fields},
        card=card,
        cuts={"medium": cuts.medium, "high": cuts.high},
        bounds=dict(bounds),
        terms=[{name: value for name, value in row.items() if value is not None} for row in rows],
    )


def model_in(file: ModelFile) -> Incumbent:
    """Return the model that a file holds, or raise `InputError` if its terms are damaged."""
    try:
        rows = TypeAdapter(list[TermRow]).validate_python(file.terms)
        scorecard = scorecard_from(rows)
        numbers = (number for row in rows for number in (row.constant, row.slope, row.curve))
        is_whole = rows[-1].piece == "baseline" and all(map(isfinite, numbers))
    except (ValueError, LookupError):
        is_whole = False
    if not is_whole or abs(sum(term.importance for term in scorecard.terms) - 1) > 1e-6:
        raise InputError("The model's file has damaged terms, or none. Export it again.")
    bounds = {name: Bounds(*pair) for name, pair in file.bounds.items()}
    cuts = Cuts(file.cuts["medium"], file.cuts["high"])
    scorecard = replace(scorecard, history=frozenset(scorecard.features.keys() - file.columns))
    # It has learned from none of this centre's days.
    return Incumbent(scorecard, bounds, cuts, file.card.auc, file.card.records, learned_through=0)


def import_model(warehouse: Warehouse, file: ModelFile, reason: str, today: date) -> None:
    """Store the file's model as the site's first, and put it in service."""
    [outcome], card = warehouse.outcomes, file.card
    model_id = save_model(
        warehouse,
        Run(0, today),
        NewModel(outcome, model_in(file), "imported", reason, results_seen=0),
        parent=None,
        trained=pl.DataFrame(schema=NO_RECORDS),
        training_digest="",
        **card.model_dump(exclude={"members", "trained_on"}),
        tested_share=1.0,
        members=list(card.members),
        member_weights=list(card.members.values()),
        **{name: [] for name in ("differing", "differences", "selected")},
        **{name: [] for name in ("left_out", "left_out_reasons")},
    )
    put_in_service(warehouse, model_id)


def _contract(field: Field, is_branch: bool) -> Column:
    line = field.rules.model_dump(exclude=OF_THE_FILES, exclude_defaults=True)
    # Another centre has other branches.
    levels = () if is_branch else field.levels
    return Column(**line | {"kind": field.kind, "unit": field.unit, "levels": levels})


def _with_inputs(layout: Layout, fields: Iterable[Field]) -> list[Field]:
    """Return the fields, each after the columns that its expression reads."""
    found: dict[str, Field] = {}
    for field in fields:
        inputs = [each for each in _named_in(layout, field.rules.expression) if each != field]
        found |= {each.name: each for each in (*_with_inputs(layout, inputs), field)}
    return list(found.values())


def _named_in(layout: Layout, expression: str | None) -> list[Field]:
    """Return the published columns that a SQL expression names."""
    if not expression:
        return []
    import sqlglot

    columns = sqlglot.parse_one(expression, dialect="duckdb").find_all(sqlglot.exp.Column)
    fields = (layout.get(column.name) for column in columns)
    return [field for field in fields if field and field in layout.stored]
