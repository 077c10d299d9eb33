"""The `riskward.toml` that `init` writes: what was chosen, with every default as a comment."""

import ast
from collections.abc import Iterator, Mapping
from datetime import time
from inspect import getfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit

from riskward.config.columns import Column
from riskward.config.section import Section
from riskward.config.settings import Settings, section_in

OFF_AT_FIRST = ("schedule", "email")
NAMED_TABLES = ("outcomes", "sources", "targets")


def settings_text(settings: Settings, notes: Mapping[str, str]) -> str:
    """Return the text of a settings file. `notes` says why each column is set as it is."""
    lines = [*_comment(Settings.__doc__), "", *_values(Settings, settings)]
    for name, field in Settings.model_fields.items():
        if name == "baselines":
            lines += ["", *_comment(_docstrings(Settings)[name]), "[baselines]"]
            lines += [_line(*baseline) for baseline in settings.baselines.items()]
        if not (section := section_in(field.annotation)):
            continue
        if name in NAMED_TABLES:
            for key, table in (getattr(settings, name) or {"NAME": None}).items():
                heading = f"{'' if table else '# '}[{name}.{_key(key)}]"
                lines += ["", *_comment(section.__doc__), heading, *_values(section, table)]
        elif name == "columns":
            lines += ["", *_comment(_docstrings(Settings)[name]), "[columns]"]
            for column, chosen in settings.columns.items():
                note = f"  # {' '.join(notes[column].split())}" if column in notes else ""
                lines.append(column_line(column, chosen) + note)
        else:
            table = getattr(settings, name)
            is_off = name in OFF_AT_FIRST and name not in settings.model_fields_set
            heading = f"# [{name}]" if is_off else f"[{name}]"
            lines += ["", *_comment(section.__doc__), heading, *_values(section, table)]
    return "\n".join(lines) + "\n"


def column_line(name: str, column: Column) -> str:
    """Return a column's line for the `[columns]` table."""
    return _line(name, column.model_dump(exclude_defaults=True))


def _values(section: type[Section], table: Section | None) -> Iterator[str]:
    docstrings = _docstrings(section)
    chosen = table.model_dump(exclude_defaults=True) if table else {}
    for name, field in section.model_fields.items():
        if section_in(field.annotation) or name == "baselines":
            continue
        shown = (
            field.examples[0] if field.examples else field.get_default(call_default_factory=True)
        )
        if name in chosen:
            line = _line(name, chosen[name])
        else:
            line = "# " + (f"{name} = ..." if shown is None else _line(name, shown))
        yield from _comment(docstrings.get(name))
        yield line


def _docstrings(section: type[Section]) -> dict[str, str]:
    """Return the docstring under each field. Pydantic would read them anew in every command."""
    module = ast.parse(Path(getfile(section)).read_bytes())
    classes = {each.name: each for each in module.body if isinstance(each, ast.ClassDef)}
    return {
        ast.unparse(field.target): ast.literal_eval(text.value)
        for field, text in pairwise(classes[section.__name__].body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def _comment(text: str | None) -> list[str]:
    """Mark prose with ##, so that removing one # from a whole table leaves valid settings."""
    return [f"## {line.strip()}".rstrip() for line in (text or "").strip().splitlines()]


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _line(name: str, value: Any) -> str:
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update(value)
        value = inline
    elif isinstance(value, time):
        value = f"{value:%H:%M}"
    return f"{_key(name)} = {tomlkit.item(value).as_string()}"
