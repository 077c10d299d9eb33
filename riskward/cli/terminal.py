"""Tables and figures for a person at a terminal."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from textwrap import fill

import click

# A cell could otherwise move the cursor, or break a row in two.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
WIDTH = 100


def show_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows under their column names, with figures aligned to the right."""
    rows = list(rows)
    cells = [[_text(cell) for cell in row] for row in (columns, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    to_right = [any(_is_figure(row[index]) for row in rows) for index in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    lines = ("  ".join(map(_padded, row, widths, to_right)).rstrip() for row in cells)
    click.echo("\n".join(lines))


def show_paragraphs(*paragraphs: str) -> None:
    """Print each paragraph, wrapped."""
    for text in paragraphs:
        plain = CONTROL.sub(" ", text)
        click.echo(fill(plain, WIDTH, break_long_words=False, break_on_hyphens=False))


def counted(count: int, one: str, many: str | None = None) -> str:
    """Return a count with its noun, in the singular or the plural."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def fixed(figure: float, places: int) -> Decimal:
    """Round a figure and keep its last zeros, so that a column's points line up."""
    return Decimal(f"{figure:.{places}f}")


def _is_figure(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if abs(cell) >= 1e6 else f"{cell:.6g}"
    if isinstance(cell, bool):
        return str(cell).lower()
    return "" if cell is None else CONTROL.sub(" ", str(cell))


def _width(text: str) -> int:
    """Return the width on a terminal, where a Chinese character takes two cells."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if to_right else text + padding
