"""CSV and its kin, in any common separator and encoding."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.text import to_utf8
from riskward.errors import InputError
from riskward.warehouse.readers.table import (
    HEAD_ROWS,
    Table,
    find_header,
    names_known,
    numbered,
    positions,
)

SEPARATORS = ",;\t|"
BATCH_ROWS = 50_000
BLOCK_BYTES = 1 << 17
NEWLINE = ord("\n")


class Head(NamedTuple):
    separator: str
    headers: list[str]
    lines: int
    """How many lines there are down to the header's end."""


def decode(data: bytes, encodings: Sequence[str]) -> tuple[bytes, str]:
    if decoded := to_utf8(data, encodings):
        return decoded
    raise InputError(
        f"it is not text in any of {', '.join(encodings)}. Save it as UTF-8, or name its "
        'encoding, as in encodings = ["big5"] under [input] (for `init`, --encoding big5).'
    )


def read_delimited(data: bytes, encodings: Sequence[str], known: Collection[str]) -> Table:
    data, encoding = decode(data, encodings)
    head = read_head(data, known)
    rows = read_regular(data, head)
    if rows is None:
        rows = read_irregular(data, head).lazy()
    return Table(head.headers, rows, encoding, head.separator)


def read_head(data: bytes, known: Collection[str]) -> Head:
    """The separator is the one that makes most sense of the header."""
    lines = list(islice(_lines(data), HEAD_ROWS))

    def head(separator: str) -> Head:
        rows = list(_parse(lines, separator, strict=False))
        end, headers = rows[find_header([cells for _, cells in rows], known)]
        return Head(separator, headers, end)

    heads = map(head, SEPARATORS)
    return max(heads, key=lambda head: (names_known(head.headers, known), len(head.headers)))


def read_regular(data: bytes, head: Head) -> pl.LazyFrame | None:
    """The fast path, where each line is one whole row. Polars would pad a short row unseen."""
    start = len("".join(islice(_lines(data), head.lines)).encode())
    is_spaced = b" " in data and any(
        spaced in data for spaced in (b' "', b'" ', " ".join(head.separator * 2).encode())
    )
    if start == len(data) or data[start - 1] != NEWLINE or is_spaced:
        return None
    if not _has_whole_rows(data, start, ord(head.separator), len(head.headers)):
        return None
    cells = pl.scan_csv(
        data,
        has_header=False,
        separator=head.separator,
        skip_lines=head.lines,
        schema=dict.fromkeys(positions(len(head.headers)), pl.String),
    )
    return numbered(cells, head.lines + 1)


def _has_whole_rows(data: bytes, start: int, separator: int, width: int) -> bool:
    """Whether every line has the header's number of cells, and quotes only around whole cells."""
    while start < len(data):
        end = data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
        block = data[start:end].replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"
        letters = np.frombuffer(block, np.uint8)
        ends = (letters == separator) | (letters == NEWLINE)
        if b'"' in block:
            quotes = letters == ord('"')
            inside, bare = np.logical_xor.accumulate(quotes), ~ends & ~quotes
            opens, closes = quotes & inside, quotes & ~inside
            if (opens[1:] & bare[:-1]).any() or (closes[:-1] & bare[1:]).any():
                return False
            ends &= ~inside
        lines = np.flatnonzero(letters == NEWLINE)
        cells = np.add.reduceat(ends, np.append(0, lines[:-1] + 1), dtype=np.uint16)
        if b"\r" in block or not ends[lines].all() or (cells != width).any():
            return False
        start = end
    return True


def read_irregular(data: bytes, head: Head) -> pl.DataFrame:
    schema = {"file_row": pl.UInt32, "flaw": pl.String}
    schema |= dict.fromkeys(positions(len(head.headers)), pl.String)
    rows, batches = _squared(data, head), [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, BATCH_ROWS)):
        batches.append(pl.DataFrame(batch, schema=schema, orient="row"))
    return pl.concat(batches)


def _squared(data: bytes, head: Head) -> Iterator[list[str | int | None]]:
    """Each row at the header's width. Spreadsheets and people both drop trailing separators."""
    width, flaws, line = len(head.headers), list[str | None](), head.lines
    for line, cells in _parse(islice(_lines(data), head.lines, None), head.separator, head.lines):
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"line {line} has {len(cells)} cells, and the header has {width}. "
                f'Put a cell that holds "{head.separator}" in double quotes.'
            )
        if any(cell.strip() for cell in cells):
            is_short = len(cells) < width and any(head.headers[len(cells) :])
            flaw = (
                None if not is_short else "note_row" if len(cells) == 1 < width - 1 else "short_row"
            )
            flaws.append(flaw)
            yield [line, flaw, *cells[:width], *[None] * (width - len(cells))]
    if flaws[1:] and flaws[-1] == "short_row" not in flaws[:-1] and data[-1:] not in b"\r\n":
        raise InputError(f"it ends in the middle of line {line}. Copy or export it again.")


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _parse(
    lines: Iterable[str], separator: str, lines_above: int = 0, *, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it ends on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    end = lines_above
    try:
        for cells in reader:
            end = lines_above + reader.line_num
            yield end, cells
    except csv.Error as error:
        raise InputError(
            f"line {end + 1} has a quote that is not closed, or a cell that is too long "
            f"({error}). Correct the line, or export the file again."
        ) from None
