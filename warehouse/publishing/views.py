"""The views, made afresh whenever the columns, the settings or the SQL have changed."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256

import duckdb

from riskward.errors import SettingsError
from riskward.sql import FOLDER, templates_in
from riskward.types.earlier import HistoryFeature
from riskward.types.terms import KINDS
from riskward.warehouse.models.baselines import read_baselines
from riskward.warehouse.models.earlier import history_in_use
from riskward.warehouse.monitoring.subgroups import subgroup_fields
from riskward.warehouse.working import Warehouse

MAX_COMMENTED_COLUMNS = 100
"""DuckDB copies a whole view for each comment, so their memory grows with the columns squared."""


def refresh_views(
    warehouse: Warehouse, actions: Mapping[str, str], history: Sequence[HistoryFeature] = ()
) -> bool:
    """Make the views again if they are out of date, and tell whether they were.

    `actions` has the worklist's words for each tier. `clean_records` gets the features of
    `history`, or else those of the models in service. Call it in a transaction.
    """
    database, stored_columns = warehouse.database, warehouse.stored_columns()
    history = history or history_in_use(warehouse)
    context = {
        "settings": warehouse.settings,
        "layout": warehouse.layout,
        "stored_columns": stored_columns,
        "kinds": list(KINDS),
        "actions": actions,
        "has_comments": len(warehouse.layout.stored) <= MAX_COMMENTED_COLUMNS,
    }
    shape = (warehouse.settings.digest(), warehouse.layout.found, stored_columns, actions)
    digest = sha256(f"{_sql_digest()}{shape}{history}".encode()).hexdigest()
    if digest == database.state("views_digest"):
        return False
    subgroup_fields(warehouse.layout)
    read_baselines(database, warehouse.layout)
    if views := database.rows("site/views"):
        database.run("site/drop_views", views=views)
    for template in templates_in("views"):
        database.run(template, earlier=[], **context)
        if template.endswith("clean_records"):
            # Before the history is there, whose columns come and go with the models.
            _check_eligibility(warehouse)
            if history:
                database.run(template, earlier=history, **context)
    database.run("site/set", name="views_digest", value=digest)
    return True


def comment_columns(warehouse: Warehouse) -> None:
    """Give the glossary's comment to each column that has none. Call it outside a transaction."""
    if bare := warehouse.database.rows("site/uncommented"):
        glossary = tomllib.loads((FOLDER / "glossary.toml").read_text(encoding="utf-8"))
        comments = [(table, name, glossary[name]) for table, name in bare if name in glossary]
        warehouse.database.run("site/comment", comments=comments)


@cache
def _sql_digest() -> str:
    paths = sorted([*FOLDER.rglob("*.sql"), *FOLDER.rglob("*.toml")], key=str)
    return sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _check_eligibility(warehouse: Warehouse) -> None:
    for name, outcome in warehouse.settings.outcomes.items():
        try:
            if outcome.eligible and warehouse.database.value(
                "site/check_eligible", condition=outcome.eligible
            ):
                raise SettingsError(
                    f'riskward.toml: no record meets eligible of "{name}". Compare it with the '
                    "values in clean_records."
                )
        except duckdb.Error as error:
            raise SettingsError(
                f'riskward.toml: eligible of "{name}" is not a SQL condition over clean_records, '
                f'such as "age >= 18".\n{str(error).splitlines()[0]}'
            ) from None
