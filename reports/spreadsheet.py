"""CSV that a spreadsheet opens without running anything."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

FORMULA = r"^(\s*[-=+@＝＋－＠]|[\t\r])"
# Safe, and should stay a number.
NUMBER = r"^[-+]?\d+(\.\d+)?$"


def write_rows(file: IO[str], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write rows as CSV, with a quote before any text that would run as a formula."""
    writer = csv.writer(file)
    writer.writerow(map(_as_text, columns))
    writer.writerows(map(_as_text, row) for row in rows)


def write_frame(path: Path, frame: "pl.LazyFrame", *, for_excel: bool = False) -> None:
    """Write a frame the same way. Excel needs a byte order mark to read anything but ASCII."""
    import polars as pl

    def as_text(cell: pl.Expr) -> pl.Expr:
        is_formula = cell.str.contains(FORMULA) & ~cell.str.contains(NUMBER)
        return pl.when(is_formula).then("'" + cell).otherwise(cell)

    columns = [
        (as_text(pl.nth(index)) if dtype == pl.String else pl.nth(index)).alias(str(_as_text(name)))
        for index, (name, dtype) in enumerate(frame.collect_schema().items())
    ]
    frame.select(columns).sink_csv(path, include_bom=for_excel)


def _as_text(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    is_formula = isinstance(cell, str) and re.match(FORMULA, cell) and not re.match(NUMBER, cell)
    return f"'{cell}" if is_formula else cell
