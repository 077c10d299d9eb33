"""The rules that the list is compared with. Each is a user's SQL, kept to reading one record."""

from collections.abc import Iterator

import duckdb

from riskward.config.headers import trait_of
from riskward.config.settings import did_you_mean
from riskward.errors import SettingsError
from riskward.sql import identifier
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database

OPERATORS = "+ - * / // % ^ ** ~~ !~~ ~~* !~~*"
"""As DuckDB names them. Those with a tilde are the forms of LIKE."""
FUNCTIONS = "abs ceil exp floor greatest least ln log log10 log2 lower nullif pow power round sqrt"
PARTS = "BETWEEN CASE CAST COLUMN_REF COMPARISON CONJUNCTION CONSTANT FUNCTION OPERATOR TYPE"
"""DuckDB's classes of expression, less subqueries, windows, stars, lambdas and parameters."""
EXAMPLE = "as in \"age >= 50 and sex = 'M'\""


def read_baselines(database: Database, layout: Layout) -> dict[str, str]:
    """Return each baseline's checked SQL by name. If the settings have none, age is the one."""
    if not layout.settings.baselines:
        numbers = (field for field in layout.stored if field.type == "number")
        age = next((field for field in numbers if trait_of(field.name) == "age"), None)
        return {age.name: identifier(age.published)} if age else {}
    checked = {}
    for name, text in layout.settings.baselines.items():
        try:
            # The parser gives back one whole expression, which cannot close a bracket around it.
            checked[name] = str(duckdb.SQLExpression(text))
            fault = next(_faults(database, layout, checked[name]), None)
        except duckdb.Error as error:
            reason = str(error).splitlines()[0]
            fault = f"is not one SQL expression over a record's columns, {EXAMPLE}.\n{reason}"
        if fault:
            raise SettingsError(f'riskward.toml: the baseline "{name}" {fault}')
    return checked


def _faults(database: Database, layout: Layout, expression: str) -> Iterator[str]:
    """Yield what is wrong with an expression. It is bound only once its parts have passed."""
    columns = [field.published for field in layout.stored]
    for key, name in database.rows("baselines/parts", expression=expression):
        if key == "class" and name not in PARTS.split():
            yield f"may read only the record's own columns, with no subquery or window, {EXAMPLE}."
        elif key == "function_name" and name.lower() not in f"{OPERATORS} {FUNCTIONS}".split():
            yield f"may not call {name}(). It may use {', '.join(FUNCTIONS.split())}."
        elif key == "column" and name.lower() not in map(str.lower, columns):
            advice = did_you_mean(name, columns)
            yield f'reads "{name}", which is no published value of the checkup. {advice}'
    if not database.value("baselines/is_number", expression=expression, layout=layout):
        yield f"must give a number, or true and false, {EXAMPLE}."
