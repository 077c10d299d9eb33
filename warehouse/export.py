"""The model in service as one SELECT, written once for DuckDB and translated for the others."""

from collections.abc import Iterable

import sqlglot
from sqlglot import exp

from riskward.config.settings import Settings, did_you_mean
from riskward.config.vocabulary import fold
from riskward.errors import InputError, QueryError
from riskward.records.export import PortableModel
from riskward.records.scorecard import MIN_COVERAGE_FOR_LOW
from riskward.sql import render
from riskward.warehouse.database import Database
from riskward.warehouse.layout import read_layout
from riskward.warehouse.model_store import read_serving

DIALECTS = ("duckdb", "postgres", "spark")


def portable_model(database: Database, settings: Settings, outcome: str | None) -> PortableModel:
    layout = read_layout(database, settings)
    names = [field.name for field in layout.outcomes]
    chosen = [name for name in names if outcome is None or fold(name) == fold(outcome)]
    if len(chosen) != 1:
        raise QueryError(f"Name one outcome with --outcome. {did_you_mean(outcome or '', names)}")
    [name] = chosen
    if (model := read_serving(database, layout, name)) is None:
        raise QueryError(
            f'"{name}" has no model in service, or its model uses a column that the settings have '
            "since changed. Run a night with `riskward run`."
        )
    columns = {field.name: field.published for field in layout.features}
    return PortableModel(
        name,
        model.model_id,
        model.scorecard,
        model.bounds,
        model.cuts,
        {term.feature: columns[term.feature] for term in model.scorecard.terms},
        layout.rule_of(name).eligible,
    )


def duckdb_select(model: PortableModel, table: str, fence: str = "") -> str:
    facts = {"model": model, "least_coverage": MIN_COVERAGE_FOR_LOW - 1e-12}
    return render("export/select", table=table, fence=fence, **facts)


def select_in(dialect: str, model: PortableModel, table: str) -> str:
    if dialect not in DIALECTS:
        raise QueryError(f'There is no dialect "{dialect}". {did_you_mean(dialect, DIALECTS)}')
    try:
        name = sqlglot.parse_one(table, into=exp.Table, dialect=dialect).sql("duckdb")
    except sqlglot.errors.SqlglotError:
        raise QueryError(f"{table} is not a table's name. Quote it as SQL would.") from None
    # PostgreSQL would merge the steps, and compute each term again wherever it is named.
    select = duckdb_select(model, name, fence="offset 0" if dialect == "postgres" else "")
    tree = sqlglot.parse_one(select, dialect="duckdb")
    return tree.sql(dialect, pretty=True, max_text_width=120)


def check_columns(model: PortableModel, columns: Iterable[str]) -> None:
    """Of typed input, which is not cleaned."""
    present = {name.lower() for name in columns}
    if absent := [n for n in ("record_id", *model.columns.values()) if n.lower() not in present]:
        raise InputError(
            f'The Parquet files have no column "{absent[0]}". Give them the columns of '
            "clean_records, with NULL for what is missing."
        )
