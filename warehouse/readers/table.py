"""What every reader gives, and the limits that all of them keep."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl

from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError

MAX_COLUMNS = 2_000
LONGEST_CELL = 100_000
"""Bytes. A spreadsheet's longest cell fits, even in Chinese."""
LARGEST_TEXT = 8 << 30
LARGEST_WORKBOOK = 2 << 30
"""Bytes, unpacked."""
HEAD_ROWS = 50
"""How far down the header may be."""
BATCH_CELLS = 1_000_000

Cells = Sequence[str | None]
StoredRow = list[str | int | None]
"""A row's number and its flaw, then its cells."""


@dataclass(frozen=True)
class ReadOptions:
    """What a reader needs to know of the site."""

    encodings: Sequence[str]
    sheet: str | None
    zone: ZoneInfo | None
    """None stands for the machine's."""
    known: Collection[str]
    """The folded names of the columns to expect, which help to find the header."""
    scratch: Path
    """A private folder. Files named `*.text` are removed from it once the source is read."""


@dataclass(frozen=True)
class TextTable:
    """A file's rows as text: `file_row`, `flaw`, then `c0`, `c1`... in the headers' order."""

    headers: Sequence[str]
    rows: pl.LazyFrame
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    labels: Sequence[str] = ()
    """What the file calls each column besides its header, if it can say."""


def positions(width: int) -> list[str]:
    """Return the names under which so many columns are stored."""
    check_width(width)
    return [f"c{position}" for position in range(width)]


def numbered(cells: pl.LazyFrame, first_row: int) -> pl.LazyFrame:
    """Put `file_row` and an empty `flaw` before the cells."""
    rows = cells.with_row_index("file_row", first_row)
    return rows.select("file_row", pl.lit(None, pl.String).alias("flaw"), pl.exclude("file_row"))


def spool(rows: Iterator[StoredRow], width: int, scratch: Path) -> pl.LazyFrame:
    """Write rows to scratch files a batch at a time, so that their number never sets the memory."""
    schema = {"file_row": pl.UInt32, "flaw": pl.String} | dict.fromkeys(positions(width), pl.String)
    paths: list[Path] = []
    while batch := list(islice(rows, BATCH_CELLS // len(schema))):
        paths.append(scratch / f"batch{len(paths)}.text")
        frame = pl.DataFrame(batch, schema=schema, orient="row")
        frame.write_parquet(paths[-1], compression="lz4", statistics=False)
    return pl.scan_parquet(paths, glob=False) if paths else pl.LazyFrame(schema=schema)


def choose_table(names: Sequence[str], wanted: str | None) -> str:
    """Return the table that was named, or else the only one."""
    named = [name for name in names if wanted and normalise_name(name) == normalise_name(wanted)]
    if not names:
        raise InputError("it holds no table. Export it again.")
    if len(names) > 1 and not named:
        raise InputError(
            "it holds several tables or data sets. Name one with --table, or with sheet under "
            "[input] in riskward.toml.",
            f"Choose from: {', '.join(names)}.",
        )
    return (named or names)[0]


def check_width(width: int) -> None:
    """Refuse a table with too many columns."""
    if width > MAX_COLUMNS:
        raise InputError(
            f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Export fewer."
        )


def check_size(size: int, limit: int) -> None:
    """Refuse a file that unpacks to more than `limit` bytes."""
    if size > limit:
        raise InputError(f"it unpacks to more than {limit >> 30} GB. Split it, or use Parquet.")


def names_known(row: Cells, known: Collection[str]) -> int:
    """Count the known columns that a row names."""
    return len({normalise_name(cell) for cell in row if cell}.intersection(known))


def find_header(head: Sequence[Cells], known: Collection[str]) -> int:
    """Return the first row that names most of the known columns, or else has most words."""

    def likeness(index: int) -> tuple[int, int]:
        words = {cell for cell in head[index] if cell and any(map(str.isalpha, cell))}
        return names_known(head[index], known), len(words)

    if not any(cell and cell.strip() for row in head for cell in row):
        raise InputError("it is empty. Export it again.")
    return max(range(len(head)), key=likeness)


def check_is_header(row: Cells, known: Collection[str]) -> None:
    """Refuse a file whose likeliest header names no known column, and holds numbers as data do."""
    cells = [cell for cell in row if cell and cell.strip()]
    numbers = [c for c in cells if any(map(str.isdigit, c)) and not any(map(str.isalpha, c))]
    if not names_known(row, known) and 3 * len(numbers) >= len(cells) > 1:
        raise InputError(
            "it has no header row: it begins with values. Add a first row that names the columns."
        )
