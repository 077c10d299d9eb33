"""What every reader gives, and the limits that all of them keep."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl

from riskward.config.vocabulary import fold
from riskward.errors import InputError

MOST_COLUMNS = 2_000
LONGEST_CELL = 100_000
"""Bytes. A spreadsheet's longest cell fits, even in Chinese."""
LARGEST_TEXT = 8 << 30
LARGEST_WORKBOOK = 2 << 30
"""Bytes, unpacked."""
HEAD_ROWS = 50
"""How far down the header may be."""

Row = Sequence[str | None]


@dataclass(frozen=True)
class Table:
    """A file's rows as text: `file_row`, `flaw`, then `c0`, `c1`... in the headers' order."""

    headers: Sequence[str]
    rows: pl.LazyFrame
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None


def positions(width: int) -> list[str]:
    check_width(width)
    return [f"c{position}" for position in range(width)]


def numbered(cells: pl.LazyFrame, first_row: int) -> pl.LazyFrame:
    rows = cells.with_row_index("file_row", first_row)
    return rows.select("file_row", pl.lit(None, pl.String).alias("flaw"), pl.exclude("file_row"))


def check_width(width: int) -> None:
    if width > MOST_COLUMNS:
        raise InputError(
            f"it has {width:,} columns, and the limit is {MOST_COLUMNS:,}. Export fewer."
        )


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"it unpacks to more than {limit >> 30} GB. Split it, or use Parquet.")


def names_known(row: Row, known: Collection[str]) -> int:
    return len({fold(cell) for cell in row if cell}.intersection(known))


def find_header(head: Sequence[Row], known: Collection[str]) -> int:
    """Below any titles: the first row that names most of the known columns, else most words."""

    def likeness(index: int) -> tuple[int, int]:
        words = {cell for cell in head[index] if cell and any(map(str.isalpha, cell))}
        return names_known(head[index], known), len(words)

    if not any(cell and cell.strip() for row in head for cell in row):
        raise InputError("it is empty. Export it again.")
    return max(range(len(head)), key=likeness)
