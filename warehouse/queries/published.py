"""Reading the published warehouse, as an analyst does."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple

import duckdb

from riskward.errors import QueryError, SiteError
from riskward.paths import SiteFolder
from riskward.types.earlier import history_features
from riskward.types.explanation import Contribution, Explanation
from riskward.types.load import LoadSummary
from riskward.types.run import Night, OpenAlert, PublishedNight, RunHistory
from riskward.warehouse.db.database import Database, interruptible
from riskward.warehouse.db.migrations import stored_version
from riskward.warehouse.queries.user_sql import check_is_one_query


class UnreadableWarehouseError(SiteError):
    """The published warehouse is missing or damaged. The next night publishes it anew."""


class QueryResult(NamedTuple):
    """A query's column names and rows."""

    columns: Sequence[str]
    rows: Sequence[tuple[Any, ...]]


def open_published(folder: SiteFolder) -> Database:
    """Open the published warehouse so that nothing can be written, in it or beside it."""
    if not folder.warehouse.exists():
        if not folder.private.exists():
            folder.require(folder.warehouse)
        raise UnreadableWarehouseError(
            f"{folder.warehouse.name} is missing. Publish it anew with `riskward run`."
        )
    # Attached to a database of its own, it cannot clash with a connection of the caller's.
    database = Database.open(None)
    try:
        database.run("site/attach", path=str(folder.warehouse.resolve()))
        stored_version(database)
    except duckdb.Error as error:
        raise _unreadable(folder, error) from None
    return database


def _unreadable(folder: SiteFolder, error: duckdb.Error) -> UnreadableWarehouseError:
    return UnreadableWarehouseError(
        f"{folder.warehouse.name} cannot be opened: {str(error).splitlines()[0]}\n"
        "Close any program that has it open for writing, or publish anew with `riskward run`."
    )


@contextmanager
def user_query(folder: SiteFolder, query: str) -> Iterator[duckdb.DuckDBPyRelation]:
    """Yield the result of a user's query. Anything else, or an error, raises `QueryError`."""
    with open_published(folder) as database:
        try:
            check_is_one_query(database.connection, query)
            with interruptible():
                yield database.connection.sql(query)
        except duckdb.Error as error:
            raise QueryError(f"{error}\nSee the tables with: riskward sql 'show tables'") from None


@contextmanager
def reading(folder: SiteFolder) -> Iterator[Database]:
    """Open the published warehouse for riskward's own queries, which fail only on damage."""
    try:
        with open_published(folder) as database:
            yield database
    except duckdb.Error as error:
        raise _unreadable(folder, error) from None


def last_night(database: Database, folder: SiteFolder) -> Night | None:
    """Return how the latest run went, or None before the first."""
    runs = database.dicts("runs/last")
    if not runs:
        return None
    worklists: dict[str, dict[str, int]] = defaultdict(dict)
    for outcome, tier, people in database.rows("runs/tier_counts"):
        worklists[outcome][tier] = people
    alerts, report = open_alerts(database), folder.reports / "latest.html"
    return Night(**runs[0], worklists=dict(worklists), alerts=alerts, report=report)


def run_history(database: Database) -> RunHistory:
    """Return the latest nights that were published."""
    nights = [PublishedNight(*row) for row in database.rows("runs/whole_nights")]
    return RunHistory(database.value("runs/first_day"), nights)


def open_alerts(database: Database, *, past: bool = False) -> list[OpenAlert]:
    """Return the open alerts, or with `past`, the acknowledged and cleared ones too."""
    return [OpenAlert(*row) for row in database.rows("alerts/all" if past else "alerts/open")]


def loads(database: Database, ids: Sequence[int] | None = None) -> list[LoadSummary]:
    """Return the summaries of these loads, or of all."""
    return [LoadSummary(*row) for row in database.rows("loads/summary", ids=ids)]


def explain(database: Database, record_id: str) -> list[Explanation]:
    """Return a record's explanation for each outcome that has scored it."""
    explanations = []
    rows = database.rows("scoring/explain_record", record_id=record_id)
    history = _history_labels(database)
    for (outcome, risk, tier, model, day, coverage), group in groupby(rows, lambda row: row[:6]):
        terms = [Contribution(*row[6:]) for row in group]
        terms = [term._replace(**history.get(term.feature, {})) for term in terms]
        terms = [_rounded(term) if term.feature in history else term for term in terms]
        [baseline] = [term for term in terms if term.typical is None]
        terms.remove(baseline)
        explanations.append(
            Explanation(outcome, risk, tier, model, day, coverage, baseline.logit, terms)
        )
    if explanations:
        return explanations
    if reasons := database.rows("scoring/why_unscored", record_id=record_id):
        why = "; ".join(f"{outcome}: {reason}" for outcome, reason in reasons)
        raise QueryError(f'Record "{record_id}" has no score ({why}).')
    query = "select record_id from clean_records"
    if database.value("history/has_people"):
        advice = f"Find a person's records with: riskward sql \"{query} where person_id = '...'\""
    else:
        advice = f'List the ids with: riskward sql "{query}"'
    raise QueryError(f'There is no record "{record_id}". {advice}')


def _rounded(term: Contribution) -> Contribution:
    """Cut the long decimals that a mean has to three digits, as the worklist does."""

    def cut(text: str) -> str:
        return re.sub(r"\d+\.\d{4,}", lambda found: f"{float(f'{float(found[0]):.3g}'):g}", text)

    return term._replace(value=term.value and cut(term.value), typical=cut(term.typical))


def _history_labels(database: Database) -> dict[str, dict[str, Any]]:
    """Return the label and the unit of each history feature, which are those of its column."""
    columns = {name: (label, unit) for name, label, unit in database.rows("history/labels")}
    return {
        each.name: {"label": each._replace(source=label).name, "unit": unit}
        for name, (label, unit) in columns.items()
        for each in history_features([name], [])
        if each.source and each.name not in columns
    }
