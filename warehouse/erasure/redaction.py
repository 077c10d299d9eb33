"""Searching a file for the people who are being erased, and taking their rows out of it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from riskward.paths import PRIVATE_FILE, replacing
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.erasure.matching import Matcher, RawRow, rejoin_fragments
from riskward.warehouse.erasure.raw_files import (
    UNREADABLE,
    RawFile,
    RawTextFile,
    XlsxFile,
    open_raw,
)

# How far down the header may be.
HEAD_ROWS = 50
MAX_SKIMMED_BYTES = 1 << 24
"""A larger file is searched row by row, in little memory."""


@dataclass
class SearchResult:
    """What a file holds of some people."""

    theirs: set[tuple[str, int]] = field(default_factory=set)
    """The rows that can be taken out, each as the name of its table and its number."""
    titles: list[str] = field(default_factory=list)
    """The sheets that are named after them."""
    doubtful: list[int] = field(default_factory=list)
    """The rows that may be theirs, or are theirs and cannot be taken out."""
    has_others: bool = False
    """Whether it holds more than their rows and a header."""
    is_complete: bool = True
    """False if some of it could not be searched, or mentions them outside any row."""

    @property
    def is_all_theirs(self) -> bool:
        """Return whether nothing but a header would be left of the file."""
        return bool(self.theirs) and not self.has_others

    @property
    def is_clear(self) -> bool:
        """Return whether the file is known to hold nothing of them."""
        return self.is_complete and not (self.theirs or self.titles or self.doubtful)


def readable_rows(path: Path, layout: Layout) -> Iterator[RawRow]:
    """Yield the rows of a file, as far as it can be read."""
    with suppress(*UNREADABLE):
        yield from (row for _, row in _rows(open_raw(path, layout.settings), layout))


def search(path: Path, layout: Layout, matcher: Matcher) -> SearchResult:
    """Find their rows in a file, whatever state it is in."""
    found = SearchResult()
    try:
        file = open_raw(path, layout.settings)
        for count, (table, row) in enumerate(_rows(file, layout)):
            if (is_theirs := matcher.matches_row(row)) and file.is_editable:
                found.theirs |= {(table, line) for line in row.lines}
                continue
            if is_theirs is not False:
                found.doubtful += row.lines
            is_header = count == 0 and (
                any(row.columns) or not re.search(r"\d", "".join(row.cells))
            )
            found.has_others |= any(row.cells) and not is_header
        holds_them = bool(found.theirs)
        found.titles = [t for t in file.titles if matcher.matches_name(t, holds_them=holds_them)]
        found.is_complete = bool(found.titles) or not any(
            map(matcher.matches_text, file.other_text)
        )
    except UNREADABLE:
        return SearchResult(doubtful=sorted(line for _, line in found.theirs), is_complete=False)
    return found


def is_clear(path: Path, layout: Layout, matcher: Matcher) -> bool:
    """Tell whether a file is known to hold nothing of them. Most need no parting into rows."""
    with suppress(*UNREADABLE):
        file = open_raw(path, layout.settings) if path.stat().st_size < MAX_SKIMMED_BYTES else None
        text = file.compacted() if isinstance(file, RawTextFile) else None
        if text is not None and not matcher.has_a_trace(text):
            return True
    return search(path, layout, matcher).is_clear


def redact(path: Path, layout: Layout, found: SearchResult) -> None:
    """Write the file again without what was found. It keeps its time, which orders the inbox."""
    with replacing(path, PRIVATE_FILE) as draft:
        with draft.open("wb") as target:
            open_raw(path, layout.settings).write(target, found.theirs, found.titles)
        shutil.copystat(path, draft)


def _rows(file: RawFile, layout: Layout) -> Iterator[tuple[str, RawRow]]:
    """Yield each row with its table. The header is the early row that names most columns."""
    for table, lines in file.tables():
        head = list(islice(lines, HEAD_ROWS))
        columns = max(
            ([layout.get(cell) for cell in cells] for _, cells in head),
            key=lambda known: sum(map(bool, known)),
            default=[],
        )
        # A sheet stores no empty cell at the end of a row, and its rows are never cut in two.
        width = len(columns) if isinstance(file, XlsxFile) else 0
        rows = (
            RawRow((number,), [*cells, *[""] * (width - len(cells))], columns)
            for number, cells in chain(head, lines)
            if cells
        )
        yield from ((table, row) for row in (rows if width else rejoin_fragments(rows)))
