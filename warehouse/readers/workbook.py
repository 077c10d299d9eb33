"""Excel workbooks, old and new."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import fastexcel
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook

from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.warehouse.readers.formulas import SHEET_PART, mark_unsaved_formulas
from riskward.warehouse.readers.table import (
    HEAD_ROWS,
    LARGEST_WORKBOOK,
    ReadOptions,
    TextTable,
    check_is_header,
    check_size,
    find_header,
    names_known,
    numbered,
    positions,
)

# A spreadsheet keeps 15 digits of a number.
TOO_LONG_FOR_A_NUMBER = r"^\d{16,}$"
# Any merged cell, except one that plainly lies within a row, as a title does.
MERGED_DOWN = re.compile(rb'mergeCell\s(?!ref="[A-Z]+(\d+):[A-Z]+\1")')


class Merge(NamedTuple):
    """A cell that spans several rows."""

    column: int
    first_row: int
    last_row: int


def read_workbook(path: Path, options: ReadOptions) -> TextTable:
    """Read the sheet that holds the records."""
    try:
        content, may_have_merges = path.read_bytes(), True
        if content.startswith(b"PK"):
            with zipfile.ZipFile(path) as archive:
                check_size(sum(part.file_size for part in archive.infolist()), LARGEST_WORKBOOK)
                content = mark_unsaved_formulas(archive) or content
                may_have_merges = _may_have_merges(archive)
        book = fastexcel.read_excel(content)
        name, cells = _choose_sheet(book, options.sheet, options.known)
        merges = _merges(path, name) if may_have_merges else []
    except (fastexcel.FastExcelError, CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            "it is not a workbook that can be read. Save it again as .xlsx, without a password.",
            str(error).partition("\n")[0],
        ) from None
    cells = _mark_rounded(book, name, cells)
    head = _fill_down(cells.head(HEAD_ROWS), merges).rows()
    top = find_header(head, options.known)
    check_is_header(head[top], options.known)
    body = _fill_down(cells, [merge for merge in merges if merge.first_row > top]).slice(top + 1)
    headers = [header or "" for header in head[top]]
    return TextTable(headers, numbered(body.lazy(), top + 2), sheet=name)


def _choose_sheet(
    book: fastexcel.ExcelReader, wanted: str | None, known: Collection[str]
) -> tuple[str, pl.DataFrame]:
    """Return the sheet that was named, or else the only one with rows under known headers."""
    named = [
        name
        for name in book.sheet_names
        if wanted and normalise_name(name) == normalise_name(wanted)
    ]
    if wanted and not named and len(book.sheet_names) > 1:
        raise InputError(
            "it has no sheet of the name given by --sheet, or by sheet under [input].",
            f'There is no "{wanted}". Choose from: {", ".join(book.sheet_names)}.',
        )
    sheets = {name: _text(book, name) for name in named or book.sheet_names}
    heads = {name: cells.head(HEAD_ROWS + 1).rows()[:-1] for name, cells in sheets.items()}

    def likeness(name: str, names: Collection[str]) -> int:
        return max((names_known(row, names) for row in heads[name]), default=-1)

    best = max(sheets, key=lambda name: likeness(name, known))
    if likeness(best, known) <= 0:
        return best, sheets[best]
    # Rows under two of the same headers are records too, and must not be dropped unseen.
    headers = {
        normalise_name(cell) for cell in heads[best][find_header(heads[best], known)] if cell
    }
    chosen = [name for name in sheets if name == best or likeness(name, {*known, *headers}) >= 2]
    if len(chosen) > 1:
        raise InputError(
            "the records could be on any of several sheets. "
            "Name one with --sheet, or with sheet under [input] in riskward.toml.",
            f"Choose from: {', '.join(chosen)}.",
        )
    return best, sheets[best]


def _text(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    # As text, or `<0.5` in a column of numbers would be lost.
    sheet = book.load_sheet(
        name, header_row=None, skip_rows=0, dtypes="string", whitespace_as_null=True
    )
    names = positions(sheet.width)
    cells = sheet.to_polars()
    return cells.rename(dict(zip(cells.columns, names, strict=True)))


def _may_have_merges(archive: zipfile.ZipFile) -> bool:
    """Search the sheets' XML, since reading the merged cells means parsing every cell again."""
    sheets = [name for name in archive.namelist() if SHEET_PART.search(name)]
    return not sheets or any(MERGED_DOWN.search(archive.read(name)) for name in sheets)


def _merges(path: Path, name: str) -> list[Merge]:
    """Return the merged cells, numbered as by fastexcel, whose columns start at the first value."""
    with path.open("rb") as file:
        sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_name(name, load_merged_cells=True)
    _, margin = sheet.start or (0, 0)
    return [
        Merge(column - margin, first_row, last_row)
        for (first_row, column), (last_row, _) in sheet.merged_cell_ranges
        if last_row > first_row
    ]


def _fill_down(cells: pl.DataFrame, merges: list[Merge]) -> pl.DataFrame:
    """Repeat a merged cell in each of its rows, except a row that has nothing of its own."""
    rows = range(len(cells))
    sources: dict[str, list[int]] = defaultdict(lambda: list(rows))
    for column, first, last in merges:
        if 0 <= column < cells.width:
            sources[f"c{column}"][first : last + 1] = [first] * len(rows[first : last + 1])
    is_filled = pl.any_horizontal(pl.all().is_not_null())
    return cells.with_columns(
        pl.when(is_filled).then(pl.col(name).gather(source)) for name, source in sources.items()
    )


def _mark_rounded(book: fastexcel.ExcelReader, name: str, cells: pl.DataFrame) -> pl.DataFrame:
    """Write a long number as the spreadsheet shows it, 1.2e+17, not with digits never typed."""
    if not any(column.str.contains(TOO_LONG_FOR_A_NUMBER).any() for column in cells):
        return cells
    # Read as booleans, number cells have a value and text cells have none.
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean")
    return cells.select(
        pl.when(is_number.is_not_null() & text.str.contains(TOO_LONG_FOR_A_NUMBER))
        .then(text.cast(pl.Float64, strict=False).cast(pl.String))
        .otherwise(text)
        .alias(text.name)
        for text, is_number in zip(cells, sheet.to_polars(), strict=True)
    )
