"""CSV and its kin, in any common separator and encoding."""

import csv
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.text import BYTE_ORDER_MARK
from riskward.errors import InputError
from riskward.warehouse.readers.table import (
    HEAD_ROWS,
    Table,
    find_header,
    names_known,
    numbered,
    positions,
)
from riskward.warehouse.readers.text import Text, blocks

SEPARATORS = ",;\t|"
BATCH_ROWS = 50_000
BLOCK_BYTES = 1 << 17
NEWLINE = ord("\n")


class Head(NamedTuple):
    separator: str
    headers: list[str]
    lines: int
    """How many lines there are down to the header's end."""


def read_delimited(text: Text, known: Collection[str]) -> Table:
    head = read_head(text, known)
    rows = read_regular(text, head) if is_regular(text, head) else read_irregular(text, head).lazy()
    return Table(head.headers, rows, text.encoding, head.separator)


def read_head(text: Text, known: Collection[str]) -> Head:
    """The separator is the one that makes most sense of the header."""
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in islice(text.lines(), HEAD_ROWS)]

    def head(separator: str) -> Head:
        rows = list(_parse(lines, separator, strict=False))
        end, headers = rows[find_header([cells for _, cells in rows], known)]
        return Head(separator, headers, end)

    heads = map(head, SEPARATORS)
    return max(heads, key=lambda head: (names_known(head.headers, known), len(head.headers)))


def is_regular(text: Text, head: Head) -> bool:
    """Whether each line is one whole row, as the fast reader needs: it would pad a short one."""
    top = "".join(islice(text.lines(), head.lines)).encode()
    return (
        top.count(b"\n") == head.lines
        and len(top) < text.path.stat().st_size
        and all(_has_whole_rows(block, head) for block in blocks(text.path, BLOCK_BYTES, len(top)))
    )


def _has_whole_rows(block: bytes, head: Head) -> bool:
    """Every line has the header's number of cells, and quotes only around whole cells."""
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
    cells = pl.scan_csv(
        text.path,
        has_header=False,
        separator=head.separator,
        skip_lines=head.lines,
        schema=dict.fromkeys(positions(len(head.headers)), pl.String),
        glob=False,
    )
    return numbered(cells, head.lines + 1)


def read_irregular(text: Text, head: Head) -> pl.DataFrame:
    schema = {"file_row": pl.UInt32, "flaw": pl.String}
    schema |= dict.fromkeys(positions(len(head.headers)), pl.String)
    rows, batches = _squared(text, head), [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, BATCH_ROWS)):
        batches.append(pl.DataFrame(batch, schema=schema, orient="row"))
    return pl.concat(batches)


def _squared(text: Text, head: Head) -> Iterator[list[str | int | None]]:
    """Each row at the header's width. Spreadsheets and people both drop trailing separators."""
    width, lengths, first_lines = len(head.headers), Counter[int](), dict[int, int]()
    line, flaw = head.lines, None
    for line, cells in _parse(islice(text.lines(), head.lines, None), head.separator, head.lines):
        if any(cell.strip() for cell in cells[width:]):
            raise _too_many_cells(line, len(cells), head)
        if any(_holds_rows(cell, head) for cell in cells if "\n" in cell):
            raise InputError(
                f"a quoted cell that ends on line {line} has whole rows inside it. Remove the "
                "stray quotes."
            )
        if any(cell.strip() for cell in cells):
            lengths[len(cells)] += 1
            first_lines.setdefault(len(cells), line)
            flaw = None
            if any(head.headers[len(cells) :]):
                flaw = "note_row" if len(cells) == 1 < width - 1 else "short_row"
            yield [line, flaw, *cells[:width], *[None] * (width - len(cells))]
    # A spare separator ends every row or none. On a few, a cell has been split in two.
    usual = max(width, min(lengths, key=lambda length: (-lengths[length], length), default=0))
    for length in lengths:
        if length > usual:
            raise _too_many_cells(first_lines[length], length, head)
    is_alone_short = (
        flaw == "short_row" and lengths.total() > 1 and first_lines[min(lengths)] == line
    )
    if is_alone_short and not deque(text.lines(), 1)[0].endswith(("\r", "\n")):
        raise InputError(f"it ends in the middle of line {line}. Copy or export it again.")


def _too_many_cells(line: int, cells: int, head: Head) -> InputError:
    return InputError(
        f"line {line} has {cells} cells, and the header has {len(head.headers)}. "
        f'Put a cell that holds "{head.separator}" in double quotes.'
    )


def _holds_rows(cell: str, head: Head) -> bool:
    """Two stray quotes, such as ditto marks, make one cell of all that lies between them."""
    return cell.count(head.separator) >= max(2, len(head.headers) - 1) * cell.count("\n")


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
