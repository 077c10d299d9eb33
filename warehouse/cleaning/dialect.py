"""Spellings that one cell cannot settle: the decimal mark, the order of a date, a mangled id."""

from riskward.config.columns import date_order
from riskward.errors import InputError
from riskward.warehouse.cleaning.file import File, FileColumn
from riskward.warehouse.database import Database

# Enough to meet a proof in any column that has fractions.
DECIMAL_SAMPLE = 2_000
DATE_FORMATS = {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y", "ymd": "%y/%m/%d"}


def settle_decimals(database: Database, file: File, separator: str | None) -> set[int]:
    """Give each column its decimal marks. Returns those where 1,234 could be either thing."""
    columns = file.numbers + file.outcomes
    if not columns:
        return set()
    evidence = database.rows("cleaning/decimal_evidence", columns=columns, rows=DECIMAL_SAMPLE)
    commas = {position: count for position, count, _ in evidence}
    points = {position: count for position, _, count in evidence}
    is_comma_file = sum(commas.values()) > sum(points.values())
    unsettled = set()
    for column in columns:
        has_commas, has_points = commas.get(column.position), points.get(column.position)
        setting = column.field.rules.decimal or file.layout.settings.input.decimal
        if setting == "," or (setting is None and is_comma_file and not has_points):
            # A workbook or a frame writes its true numbers with a point, whatever was typed.
            column.decimal_marks = "," if separator and not has_points else ".,"
        elif setting is None and has_commas:
            column.decimal_marks = ".,"
        elif setting is None and separator != "," and not any(points.values()):
            unsettled.add(column.position)
    return unsettled


def refuse_two_faced_number(column: FileColumn, cell: str) -> None:
    raise InputError(
        f'{cell} in column "{column.field.name}" could have a decimal comma or a thousands comma, '
        'and no other cell settles it.\nSet decimal = "," or "." under [input] in riskward.toml '
        "(for `init`, --decimal)."
    )


def settle_dates(database: Database, file: File) -> dict[int, str]:
    """The order of day and month in each column that needs one. Its rows overrule the setting."""
    columns = {column.position: column for column in file.columns}
    orders = {}
    for position, fitting, two_faced, day_first, month_first in database.rows(
        "cleaning/date_orders"
    ):
        field = columns[position].field
        setting = field.rules.date_format or file.layout.settings.input.date_format
        if len(fitting) == 1:
            orders[position] = fitting[0]
        elif setting and (not fitting or date_order(setting) in fitting):
            orders[position] = date_order(setting)
        elif not fitting:
            raise InputError(
                f'column "{field.name}" has both {day_first} and {month_first}, so day and month '
                "are not in one order. Correct the file, or set the column's date_format."
            )
        elif two_faced:
            formats = " or ".join(f'"{DATE_FORMATS[order]}"' for order in sorted(fitting))
            raise InputError(
                f'{two_faced} in column "{field.name}" could be more than one date, and no other '
                f"row settles it.\nSet date_format = {formats} under [input] in riskward.toml "
                "(for `init`, --date-format)."
            )
        elif len(fitting) < len(DATE_FORMATS):
            orders[position] = min(fitting)
    return orders


def settle_keys(database: Database, file: File) -> None:
    for column in filter(None, [file.id, file.person]):
        [(column.is_floated, rounded)] = database.rows("cleaning/key_shapes", column=column)
        if rounded:
            raise InputError(
                f'a spreadsheet has rounded the ids in column "{column.field.name}" to numbers '
                f"like {rounded}. Export them again, with that column formatted as text."
            )
