"""Spellings that one cell cannot settle: the decimal mark, the order of a date, a mangled id."""

from collections.abc import Mapping

from riskward.errors import InputError
from riskward.warehouse.cleaning.context import LoadContext
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.readers.landing import Evidence

DATE_FORMATS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%y/%m/%d"}


def settle_spellings(bench: LoadContext) -> Evidence:
    """Give the columns their orders of dates and their decimal marks."""
    landed = bench.load.landed
    evidence = landed.evidence or _gather_evidence(bench)
    _settle_dates(bench.file, evidence)
    _settle_decimals(bench.file, evidence, landed.separator)
    return evidence


def _gather_evidence(bench: LoadContext) -> Evidence:
    dates, numbers = bench.file.read_as("date"), bench.file.numbers + bench.file.outcomes
    return Evidence(
        bench.rows("cleaning/date_orders", columns=dates) if dates else [],
        bench.rows("cleaning/decimal_evidence", columns=numbers) if numbers else [],
    )


def _settle_decimals(file: File, evidence: Evidence, separator: str | None) -> None:
    commas = {position: count for position, count, _ in evidence.decimals}
    points = {position: count for position, _, count in evidence.decimals}
    # What the file's own cells prove overrules what the site's files usually do.
    usual = file.layout.settings.input.decimal
    if any(commas.values()) or any(points.values()):
        usual = "," if sum(commas.values()) > sum(points.values()) else "."
    for column in file.numbers + file.outcomes:
        mark = column.field.rules.decimal or usual
        if mark == "," and not points.get(column.position) and separator:
            # With commas between the cells, or in a workbook, a point is decimal whatever else is.
            column.decimal_marks = "," if separator != "," or any(commas.values()) else ".,"
        elif mark == "," or (commas.get(column.position) and not column.field.rules.decimal):
            column.decimal_marks = ".,"
        column.is_settled = mark is not None or separator == ","


def refuse_two_faced_numbers(file: File, cells: Mapping[int, str]) -> None:
    """`cells` has one such as 1,234 for each column that has any."""
    for column in file.numbers:
        if column.position in cells and not column.is_settled:
            raise InputError(
                f'a number in column "{column.field.name}" could have a decimal comma or a '
                "thousands comma, and no other cell settles it.\n"
                'Set decimal = "," or "." under [input] in riskward.toml (for `init`, --decimal).',
                f"The cell is {cells[column.position]}",
            )


def _settle_dates(file: File, evidence: Evidence) -> None:
    """The order of day and month in each column that needs one. Its rows overrule the setting."""
    columns = {column.position: column for column in file.columns}
    for position, *facts in evidence.dates:
        fitting, two_faced, day_first, month_first, unreadable, was_swapped = facts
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
            column.date_order = fitting[0]
        elif (usual := file.usual_order(column)) and (not fitting or usual in fitting):
            column.date_order = usual
        elif not fitting:
            raise InputError(
                f'in column "{name}" day and month are not in one order. Correct the file, or set '
                "the column's date_format.",
                f"It has both {day_first} and {month_first}",
            )
        elif two_faced:
            formats = " or ".join(f'"{DATE_FORMATS[order]}"' for order in sorted(fitting))
            raise InputError(
                f'a cell in column "{name}" could be more than one date, and no other '
                f"row settles it.\nSet date_format = {formats} under [input] in riskward.toml "
                "(for `init`, --date-format).",
                f"The cell is {two_faced}",
            )
        elif len(fitting) < len(DATE_FORMATS):
            column.date_order = min(fitting)


def settle_keys(bench: LoadContext) -> None:
    for column in filter(None, [bench.file.id, bench.file.person]):
        [(column.is_floated, rounded)] = bench.rows("cleaning/mangled_keys", column=column)
        if rounded:
            raise InputError(
                f'a spreadsheet has rounded the ids in column "{column.field.name}". Export them '
                "again, with that column formatted as text.",
                f"One is {rounded}",
            )
