"""The model in service as one SELECT, written once for DuckDB and translated for the others."""

from collections.abc import Collection, Iterable
from contextlib import suppress

import sqlglot
from sqlglot import exp

from riskward.config.settings import Settings, did_you_mean
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError, QueryError
from riskward.sql import render
from riskward.types.export import PortableModel
from riskward.types.scorecard import MIN_COVERAGE_FOR_LOW
from riskward.warehouse.columns.layout import read_layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.export.eligibility import portable_condition
from riskward.warehouse.models.store import read_model

DIALECTS = ("duckdb", "postgres", "spark")
# PostgreSQL cuts a longer name short, without a word.
POSTGRES_NAME_BYTES = 63


def portable_model(database: Database, settings: Settings, outcome: str | None) -> PortableModel:
    """Return the outcome's model in service. A site with one outcome need not name it."""
    layout = read_layout(database, settings)
    names = [field.name for field in layout.outcomes]
    chosen = [
        name for name in names if outcome is None or normalise_name(name) == normalise_name(outcome)
    ]
    if len(chosen) != 1:
        raise QueryError(f"Name one outcome with --outcome. {did_you_mean(outcome or '', names)}")
    [name] = chosen
    if (model := read_model(database, layout, outcome=name)) is None:
        raise QueryError(
            f'"{name}" has no model in service, or its model uses a column that the settings have '
            "since changed. Run a night with `riskward run`."
        )
    columns = {field.name: field.published for field in layout.features}
    columns |= {name: name for name in layout.history}
    window = layout.windows.get(name)
    return PortableModel(
        name,
        model.scorecard,
        model.bounds,
        model.cuts,
        {feature: columns[feature] for feature in model.scorecard.features},
        layout.rule_of(name).eligible,
        dict(database.rows("export/columns")),
        render("windows/is_case", field=layout[name], window=window) if window else None,
    )


def duckdb_select(model: PortableModel, table: str) -> str:
    """Return the model as a SELECT for DuckDB, which can run any `eligible`."""
    eligible = model.eligible
    if eligible:
        with suppress(QueryError):
            eligible = portable_condition(eligible, model.types).sql("duckdb")
    return _select(model, table, eligible)


def select_in(dialect: str, model: PortableModel, table: str) -> str:
    """Return the model as a SELECT that gives the night's risks, or raise `QueryError`."""
    if dialect not in DIALECTS:
        raise QueryError(f'There is no dialect "{dialect}". {did_you_mean(dialect, DIALECTS)}')
    try:
        name = sqlglot.parse_one(table, into=exp.Table, dialect=dialect).sql("duckdb")
    except sqlglot.errors.SqlglotError:
        raise QueryError(f"{table} is not a table's name. Quote it as SQL would.") from None
    if dialect == "duckdb":
        select = duckdb_select(model, name)
    else:
        condition = model.eligible and portable_condition(model.eligible, model.types).sql("duckdb")
        # PostgreSQL would merge the steps, and compute each term again wherever it is named.
        select = _select(model, name, condition, "offset 0" if dialect == "postgres" else "")
    tree = sqlglot.parse_one(select, dialect="duckdb")
    if dialect == "postgres":
        _check_name_lengths({column.name for column in tree.find_all(exp.Column)}, model.types)
    return tree.sql(dialect, pretty=True, max_text_width=120)


def _select(model: PortableModel, table: str, eligible: str | None, fence: str = "") -> str:
    values = {feature: f"value{n}" for n, feature in enumerate(model.scorecard.features)}
    facts = {"model": model, "values": values, "min_coverage": MIN_COVERAGE_FOR_LOW - 1e-12}
    return render("export/select", table=table, eligible=eligible, fence=fence, **facts)


def _check_name_lengths(used: Collection[str], columns: Iterable[str]) -> None:
    first: dict[str, str] = {}
    for name in columns:
        short = name.encode()[:POSTGRES_NAME_BYTES].decode(errors="ignore")
        if (other := first.setdefault(short, name)) != name and (name in used or other in used):
            raise QueryError(
                f'PostgreSQL keeps {POSTGRES_NAME_BYTES} bytes of a name, so "{other}" and '
                f'"{name}" would be one column.\nGive one a shorter name under [columns], with '
                "its header in `aliases`, and run a night."
            )


def check_columns(model: PortableModel, columns: Iterable[str]) -> None:
    """Refuse typed input that lacks a column of the model."""
    present = {name.lower() for name in columns}
    if absent := [n for n in ("record_id", *model.columns.values()) if n.lower() not in present]:
        raise InputError(
            f'The Parquet files have no column "{absent[0]}". Give them the columns of '
            "clean_records, its history included, with NULL for what is missing."
        )
