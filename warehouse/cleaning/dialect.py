"""Spellings that one cell cannot settle: the decimal mark, the order of a date, a mangled id."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from riskward.errors import InputError
from riskward.warehouse.cleaning.context import LoadContext
from riskward.warehouse.cleaning.file import File, FileColumn

DATE_FORMATS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%y/%m/%d"}
ROWS_FOR_DECIMALS = 2_000
"""Enough to meet a proof of the decimal mark in any column that has fractions."""


def settle_dates_and_decimals(context: LoadContext) -> list[FileColumn]:
    """Give each column its order of day and month, or its decimal mark, as the file's cells show.

    Return the columns of numbers in which 1,234 could still be either thing.
    """
    file, separator = context.file, context.load.landed.separator
    if dates := {column.position: column for column in file.read_as("date") + file.births}:
        parts = context.by_part("02_date_orders", positions=list(dates))
        orders = context.agreed([dict(_date_orders(file, dates, each)) for each in parts])
        for column, order in orders.items():
            column.date_order = order
    if not (positions := [column.position for column in file.numbers + file.outcomes]):
        return []
    parts = context.by_part("03_decimal_marks", positions=positions, rows=ROWS_FOR_DECIMALS)
    marks, unsettled = context.agreed([_decimal_marks(file, separator, each) for each in parts])
    for column, mark in marks.items():
        column.decimal_marks = mark
    return unsettled


def _decimal_marks(
    file: File, separator: str | None, proofs: Sequence[Sequence[int]]
) -> tuple[dict[FileColumn, str], list[FileColumn]]:
    """Return the marks of the columns that have not just a point, and the unsettled columns."""
    commas = {position: count for position, count, _ in proofs}
    points = {position: count for position, _, count in proofs}
    # What the file's own cells prove overrules what the site's files usually do.
    usual = file.layout.settings.input.decimal
    if any(commas.values()) or any(points.values()):
        usual = "," if sum(commas.values()) > sum(points.values()) else "."
    marks = {}
    for column in file.numbers + file.outcomes:
        mark = column.field.rules.decimal or usual
        if mark == "," and not points.get(column.position) and separator:
            # With commas between the cells, or in a workbook, a point is decimal whatever else is.
            marks[column] = "," if separator != "," or any(commas.values()) else ".,"
        elif mark == "," or (commas.get(column.position) and not column.field.rules.decimal):
            marks[column] = ".,"
    if usual or separator == ",":
        return marks, []
    return marks, [column for column in file.numbers if not column.field.rules.decimal]


def refuse_ambiguous_numbers(unsettled: Sequence[FileColumn], cells: Mapping[int, str]) -> None:
    """Refuse the file if an unsettled column has a cell such as 1,234, as `cells` tells."""
    for column in unsettled:
        if cells.get(column.position):
            raise InputError(
                f'a number in column "{column.field.name}" could have a decimal comma or a '
                "thousands comma, and no other cell settles it.\n"
                'Set decimal = "," or "." under [input] in riskward.toml (for `init`, --decimal).',
                f"The cell is {cells[column.position]}",
            )


def _date_orders(
    file: File, columns: Mapping[int, FileColumn], evidence: Sequence[Sequence[Any]]
) -> Iterator[tuple[FileColumn, str]]:
    """Choose the order of day and month in each column. Its rows overrule the setting."""
    for position, fitting, ambiguous, day_first, month_first, unreadable, was_swapped in evidence:
        column, name = columns[position], columns[position].field.name
        if fitting is None:
            if column.field.role == "date" and unreadable:
                raise InputError(
                    f'no cell of column "{name}" is a date. Export dates like 2026-03-04.',
                    f"One cell is {unreadable}",
                )
        elif was_swapped:
            raise InputError(
                f'column "{name}" has some dates as text, and a spreadsheet seems to have swapped '
                "day and month in the others. Export it again.",
                f"One that is text is {day_first or month_first}",
            )
        elif len(fitting) == 1:
            yield column, fitting[0]
        elif (usual := file.usual_order(column)) and (not fitting or usual in fitting):
            yield column, usual
        elif not fitting:
            raise InputError(
                f'in column "{name}" day and month are not in one order. Correct the file, or set '
                "the column's date_format.",
                f"It has both {day_first} and {month_first}",
            )
        elif ambiguous:
            formats = " or ".join(f'"{DATE_FORMATS[order]}"' for order in sorted(fitting))
            raise InputError(
                f'a cell in column "{name}" could be more than one date, and no other '
                f"row settles it.\nSet date_format = {formats} under [input] in riskward.toml "
                "(for `init`, --date-format).",
                f"The cell is {ambiguous}",
            )
        elif len(fitting) < len(DATE_FORMATS):
            yield column, min(fitting)


def check_ids(context: LoadContext) -> list[FileColumn]:
    """Refuse rounded ids, and return the columns whose ids were written as floats, such as 12.0."""
    floated = []
    for column in filter(None, [context.file.id, context.file.person]):
        parts = context.by_part("04_mangled_ids", column=column)
        is_floated, rounded = context.agreed([rows[0] if rows else [False, None] for rows in parts])
        if rounded:
            raise InputError(
                f'a spreadsheet has rounded the ids in column "{column.field.name}". Export them '
                "again, with that column formatted as text.",
                f"One is {rounded}",
            )
        if is_floated:
            floated.append(column)
    return floated
