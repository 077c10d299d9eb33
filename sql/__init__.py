"""Every schema, view and query, as Jinja templates.

A template gets names and the shape of a site from Jinja, and values from `$parameters`. Views
cannot take parameters, so theirs go through `literal`.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

FOLDER = Path(__file__).parent


def identifier(name: str) -> str:
    """Quote the name of a table or a column."""
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | float | None) -> str:
    """Write a value as SQL, for a view, which cannot take parameters."""
    if value is None:
        return "null"
    if isinstance(value, float):
        # Written bare, 0.123 would be a DECIMAL, and inf a column.
        return f"'{value!r}'::double"
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)


def without_wildcards(path: Path) -> str:
    """Escape a path, which DuckDB reads as a pattern. A folder may be named `site [old]`."""
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in str(path))


def templates_in(folder: str) -> list[str]:
    """Return the templates of a folder, in the order of their names."""
    return [f"{folder}/{path.stem}" for path in sorted((FOLDER / folder).glob("*.sql"))]


def render(template: str, /, **context: Any) -> str:
    """Return the SQL of a template, which is named by its path without `.sql`."""
    text = (FOLDER / f"{template}.sql").read_text(encoding="utf-8")
    if "{{" not in text and "{%" not in text:
        return text  # Spares `status` the import of Jinja.
    return _environment().get_template(f"{template}.sql").render(context)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    from riskward.template_cache import template_cache

    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=template_cache(),
    )
    environment.filters.update(identifier=identifier, literal=literal)
    return environment
