"""CSV and its kin, in any common separator and encoding."""

import csv
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.text import BYTE_ORDER_MARK
from riskward.errors import InputError
from riskward.warehouse.readers.broken_rows import ParsedLine, mark_flaws
from riskward.warehouse.readers.table import (
    HEAD_ROWS,
    ReadOptions,
    StoredRow,
    TextTable,
    check_is_header,
    find_header,
    names_known,
    numbered,
    positions,
    spool,
)
from riskward.warehouse.readers.text import Text, blocks

SEPARATORS = ",;\t|"
BLOCK_BYTES = 1 << 17
NEWLINE = ord("\n")


class Head(NamedTuple):
    """What the top of a file says of the rest."""

    separator: str
    headers: list[str]
    lines: int
    """How many lines there are down to the header's end."""


def read_delimited(text: Text, options: ReadOptions) -> TextTable:
    """Read a text file whose cells are separated by one of `SEPARATORS`."""
    head = read_head(text, options.known)
    check_is_header(head.headers, options.known)
    if is_regular(text, head):
        rows = read_regular(text, head)
    else:
        rows = read_irregular(text, head, options.scratch)
    return TextTable(head.headers, rows, text.encoding, head.separator)


def read_head(text: Text, known: Collection[str]) -> Head:
    """Find the header, and the separator that makes most sense of it."""
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in islice(text.lines(), HEAD_ROWS)]

    def head(separator: str) -> Head:
        rows = list(_parse(lines, separator, strict=False))
        end, headers = rows[find_header([cells for _, cells in rows], known)]
        return Head(separator, headers, end)

    # With none of them, the file is one column, which the first reads as well as any.
    top = "".join([SEPARATORS[0], *lines])
    heads = (head(separator) for separator in SEPARATORS if separator in top)
    return max(heads, key=lambda head: (names_known(head.headers, known), len(head.headers)))


def is_regular(text: Text, head: Head) -> bool:
    """Return whether each line is one whole row. The fast reader would pad a short one."""
    top = "".join(islice(text.lines(), head.lines)).encode()
    return (
        top.count(b"\n") == head.lines
        and len(top) < text.path.stat().st_size
        and all(_has_whole_rows(block, head) for block in blocks(text.path, BLOCK_BYTES, len(top)))
    )


def _has_whole_rows(block: bytes, head: Head) -> bool:
    """Return whether every line has the header's width, and quotes only around whole cells."""
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n")
    if not block.endswith(b"\n"):
        block += b"\n"
    if b"\r" in block or (b" " in block and " ".join(head.separator * 2).encode() in block):
        return False
    letters = np.frombuffer(block, np.uint8)
    ends = (letters == ord(head.separator)) | (letters == NEWLINE)
    if b'"' in block:
        quotes = letters == ord('"')
        inside, bare = np.logical_xor.accumulate(quotes), ~ends & ~quotes
        opens, closes = quotes & inside, quotes & ~inside
        if (opens[1:] & bare[:-1]).any() or (closes[:-1] & bare[1:]).any():
            return False
        ends &= ~inside
    lines = np.flatnonzero(letters == NEWLINE)
    # Bytes add up several times faster than wider integers, but wrap around: hence the total.
    cells = np.add.reduceat(ends.view(np.uint8), np.append(0, lines[:-1] + 1), dtype=np.uint8)
    width = len(head.headers)
    is_even = (cells == width % 256).all() and np.count_nonzero(ends) == width * len(lines)
    return bool(is_even and ends[lines].all())


def read_regular(text: Text, head: Head) -> pl.LazyFrame:
    """Read a file in which each line is one whole row."""
    cells = pl.scan_csv(
        text.path,
        has_header=False,
        separator=head.separator,
        skip_lines=head.lines,
        schema=dict.fromkeys(positions(len(head.headers)), pl.String),
        glob=False,
    )
    return numbered(cells, head.lines + 1)


def read_irregular(text: Text, head: Head, scratch: Path) -> pl.LazyFrame:
    """Read a file row by row, and mark each row that is not whole with its flaw."""
    return spool(_squared(text, head), len(head.headers), scratch)


def _squared(text: Text, head: Head) -> Iterator[StoredRow]:
    """Yield each row at the header's width."""
    width = shortest = len(head.headers)
    is_alone_short, line = False, 0
    rows = mark_flaws(_filled_lines(text, head), head.headers, head.separator)
    for index, (line, flaw, cells) in enumerate(rows):
        is_alone_short = flaw == "short_row" and index > 0 and len(cells) < shortest
        shortest = min(shortest, len(cells))
        yield [line, flaw, *cells, *[None] * (width - len(cells))]
    if is_alone_short and not deque(text.lines(), 1)[0].endswith(("\r", "\n")):
        raise InputError(f"it ends in the middle of line {line}. Copy or export it again.")


def _filled_lines(text: Text, head: Head) -> Iterator[ParsedLine]:
    for line in _parse(islice(text.lines(), head.lines, None), head.separator, head.lines):
        if any(_holds_rows(cell, head) for cell in line.cells if "\n" in cell):
            raise InputError(
                f"a quoted cell that ends on line {line.number} has whole rows inside it. Remove "
                "the stray quotes."
            )
        if any(map(str.strip, line.cells)):
            yield line


def _holds_rows(cell: str, head: Head) -> bool:
    """Return whether two stray quotes, such as ditto marks, made one cell of whole rows."""
    return cell.count(head.separator) >= max(2, len(head.headers) - 1) * cell.count("\n")


def _parse(
    lines: Iterable[str], separator: str, lines_above: int = 0, *, strict: bool = True
) -> Iterator[ParsedLine]:
    """Yield each row with the line that it ends on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    end = lines_above
    try:
        for cells in reader:
            end = lines_above + reader.line_num
            yield ParsedLine(end, cells)
    except csv.Error as error:
        raise InputError(
            f"line {end + 1} has a quote that is not closed, or a cell that is too long. "
            "Correct the line, or export the file again.",
            str(error),
        ) from None
