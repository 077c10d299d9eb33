"""Which rows of a delimited file are whole, which merely end early, and which are broken.

Spreadsheets and people both drop trailing separators, and such a row is short. A row is broken if
it has too many cells, or if a line break without quotes has split it. The rest of a split row is
told from a short row by its cells, which do not look like those that rows begin with.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from riskward.errors import InputError
from riskward.warehouse.readers.table import MAX_COLUMNS

SAMPLE_ROWS = 1_000
# Enough cells to see whether a line begins as a row does.
FIRST_CELLS = 4
# A file is refused if more than this share of its rows is broken, unless they are only a few.
MAX_BROKEN_SHARE, FEW_ROWS = 0.1, 3
RARE_SHAPE = 0.05

CellShape = tuple[bool, bool]
"""Whether a cell has a digit, and whether it has a letter."""
BLANK: CellShape = (False, False)


class ParsedLine(NamedTuple):
    """The cells that the parser took for a row, and the number of the line that they end on."""

    number: int
    cells: list[str]


def mark_flaws(
    lines: Iterator[ParsedLine], headers: Sequence[str], separator: str
) -> Iterator[tuple[int, str | None, list[str]]]:
    """Yield each line's number, its flaw, and its cells, of which there are no more than headers.

    A broken row keeps all of its text. Each line of a split row is given the whole row's cells, so
    that whoever looks for a person's id finds every part.
    """
    sample, width = list(islice(lines, SAMPLE_ROWS)), len(headers)
    lengths = Counter(len(line.cells) for line in sample)
    # A spare separator ends every row or none. On a few, a cell has been split in two.
    usual = max(width, min(lengths, key=lambda length: (-lengths[length], length), default=0))
    usual = min(usual, width + MAX_COLUMNS)
    whole_rows = [line.cells for line in sample if len(line.cells) == usual]
    shapes = [_usual_shapes([row[column] for row in whole_rows]) for column in range(usual)]
    rows, broken, first_broken = 0, 0, 0
    for parts in _group_split_rows(chain(sample, lines), shapes):
        rows += 1
        cells, flaw = parts[0].cells, None
        if len(parts) > 1 or len(cells) > usual or any(map(str.strip, cells[width:])):
            broken, first_broken = broken + 1, first_broken or parts[0].number
            flaw, cells = "broken_row", _rejoin(parts)
            if len(cells) > width:
                cells[width - 1 :] = [separator.join(cells[width - 1 :])]
        elif any(headers[len(cells) :]):
            flaw = "note_row" if len(cells) == 1 < width - 1 else "short_row"
        for part in parts:
            yield part.number, flaw, cells[:width]
    if broken > min(rows / 2, max(FEW_ROWS, MAX_BROKEN_SHARE * rows)):
        raise InputError(
            f"many of its rows do not have the header's {width} cells, the first on line "
            f'{first_broken}. Put a cell that holds "{separator}" or a line break in double quotes.'
        )


def _group_split_rows(
    lines: Iterable[ParsedLine], shapes: list[set[CellShape]]
) -> Iterator[list[ParsedLine]]:
    """Yield the lines of each row. `shapes` holds what each column's cells look like."""
    width = len(shapes)
    parts: list[ParsedLine] = []
    for line in lines:
        if parts and not _continues(_rejoin(parts), line.cells, shapes):
            yield from _settle(parts)
            parts = []
        if parts or len(line.cells) < width:
            parts.append(line)
        else:
            yield [line]
    yield from _settle(parts)


def _settle(parts: list[ParsedLine]) -> Iterator[list[ParsedLine]]:
    """Yield the lines as one row, or apart if they are a short row and then notes of one cell."""
    if any(len(part.cells) > 1 for part in parts[1:]):
        yield parts
    else:
        yield from ([part] for part in parts)


def _continues(start: list[str], cells: list[str], shapes: list[set[CellShape]]) -> bool:
    """Return whether the cells fit better as the rest of a row than as a row of their own."""
    width = len(shapes)
    if max(len(start), len(cells)) >= width:
        return False
    if len(cells) == 1:
        # An address may have many lines, but not as many as a page of notes.
        return start[-1].count("\n") < 10

    def misfits(offset: int, count: int) -> int:
        return sum(
            _shape(cell) not in shapes[column]
            and (column >= len(start) or _shape(cell) != _shape(start[column]))
            and (column == 0 or _shape(cell) != BLANK)
            for column, cell in enumerate(cells[:count], offset)
        )

    # If the cells do not add up to a row, it takes a first cell that no row has.
    adds_up = len(start) + len(cells) - 1 == width
    if not misfits(0, FIRST_CELLS if adds_up else 1):
        return False
    return misfits(min(len(start) - 1, width - len(cells)), width) < misfits(0, width)


def _rejoin(parts: list[ParsedLine]) -> list[str]:
    cells = list(parts[0].cells)
    for _, (first, *rest) in parts[1:]:
        cells[-1:] = [f"{cells[-1]}\n{first}", *rest]
    return cells


def _usual_shapes(cells: list[str]) -> set[CellShape]:
    """Return the shapes that many cells have. A rare one may be that of a shifted row."""
    counts = Counter(map(_shape, cells))
    return {shape for shape, count in counts.items() if count > RARE_SHAPE * len(cells)}


def _shape(cell: str) -> CellShape:
    return any(map(str.isdigit, cell)), any(map(str.isalpha, cell))
