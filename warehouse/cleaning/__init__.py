"""From one landed file to typed records and results. The rules are in `sql/cleaning`."""

from dataclasses import dataclass
from datetime import date

from riskward.config.vocabulary import BLANK, GRADES, MISSING
from riskward.sql import without_wildcards
from riskward.warehouse.cleaning import dialect
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.cleaning.guards import hold_suspects
from riskward.warehouse.cleaning.long_format import Shaped
from riskward.warehouse.database import Database
from riskward.warehouse.landing import Landed
from riskward.warehouse.layout import Layout

PRINTABLE = range(ord("!"), ord("~") + 1)
FULL_WIDTH_OFFSET = ord("！") - ord("!")
TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "合计", "总计", "小计")
# An id that says there is none. Taken as typed, it would merge strangers.
NO_KEY = (*BLANK, "?", "-", "#N/A")


@dataclass(frozen=True)
class Load:
    load_id: int
    landed: Landed
    loaded_on: date
    erases_blanks: bool = False
    accepted: bool = False


def define_macros(database: Database) -> None:
    database.run(
        "cleaning/macros",
        full_width="".join(chr(code + FULL_WIDTH_OFFSET) for code in PRINTABLE) + "−",
        half_width="".join(map(chr, PRINTABLE)) + "-",
        blank=BLANK,
        missing=MISSING,
        grades=GRADES,
    )


def read_spellings(
    database: Database, file: File, landed: Landed, shaped: Shaped
) -> dict[int, str]:
    """Put the file in hand. Returns the order of day and month in the columns that show one."""
    database.run(
        "cleaning/cells",
        path=None if shaped.is_widened else without_wildcards(landed.path),
        widened=shaped.cells.collect() if shaped.is_widened else None,
        described=file.described(),
        columns=file.columns,
    )
    return dialect.settle_dates(database, file)


def clean(
    database: Database, layout: Layout, load: Load, shaped: Shaped, versions: str, usual: str
) -> None:
    """Merge a load into the table `versions`, and into the results.

    The table `usual` has the versions that its values should resemble.
    """
    file = File(layout, shaped, load.load_id)
    _type_cells(database, file, load, shaped, versions)
    facts = {
        "file": file,
        "versions": versions,
        "load_id": load.load_id,
        "erases_blanks": load.erases_blanks,
    }
    database.run("cleaning/issues", flawed=database.rows("cleaning/flawed_lookups"), **facts)
    hold_suspects(
        database,
        file,
        usual,
        load_id=load.load_id,
        rows=load.landed.rows,
        accepted=load.accepted,
    )
    database.run(
        "cleaning/merge",
        fields=layout.stored,
        date_column=layout.settings.records.date,
        base=database.value("cleaning/last_version", versions=versions),
        **facts,
    )
    if file.outcomes:
        database.run("cleaning/results", loaded_on=load.loaded_on, **facts)
    if database.value("cleaning/has_unmatched"):
        window_days = layout.settings.records.result_window_days
        database.run("cleaning/match_results", window_days=window_days, versions=versions)
    database.run("cleaning/count_rows", **facts)


def _type_cells(database: Database, file: File, load: Load, shaped: Shaped, versions: str) -> None:
    orders = read_spellings(database, file, load.landed, shaped)
    unsettled = dialect.settle_decimals(database, file, load.landed.separator)
    dialect.settle_keys(database, file)
    marks = file.by_position({c.position: c.decimal_marks for c in file.columns}, ".")
    database.run(
        "cleaning/lookups",
        orders=file.by_position(orders, "dmy"),
        decimal_marks=marks,
        rules=file.rules(),
    )
    database.run("cleaning/stage", file=file, totals=TOTALS, no_key=NO_KEY)
    odd_columns = database.rows("cleaning/numbers", file=file, decimal_marks=marks)
    for column in file.numbers:
        for position, _, two_faced in odd_columns:
            if two_faced and position == column.position and position in unsettled:
                dialect.refuse_two_faced_number(column, two_faced)
    database.run("cleaning/set_aside", file=file, versions=versions, accepted=load.accepted)
    repaired = [position for position, has_numbers, _ in odd_columns if has_numbers]
    database.run("cleaning/entries", file=file, repaired=repaired)
