"""From one landed file to typed records and results. The rules are in `sql/cleaning`."""

from dataclasses import dataclass
from datetime import date

from riskward.config.vocabulary import BLANK, GRADES, MISSING, UNDECIDED
from riskward.errors import InputError
from riskward.sql import without_wildcards
from riskward.warehouse.cleaning import dialect
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.cleaning.guards import hold_suspects, sample_step
from riskward.warehouse.cleaning.long_format import Shaped
from riskward.warehouse.database import Database
from riskward.warehouse.landing import Landed
from riskward.warehouse.layout import Layout

PRINTABLE = range(ord("!"), ord("~") + 1)
FULL_WIDTH_OFFSET = ord("！") - ord("!")
TOTALS = r"(grand |sub)?totals?|合计|总计|小计"
# How a row under the records begins.
FOOTER = (
    rf"(?i)({TOTALS}|sum|average|avg|mean|median|count|notes?|printed|exported|generated)([ :].*)?"
    r"|n ?=.*|(合计|总计|平均|均值|共 ?\d|备注|说明|制表|审核|打印|导出).*|\D+(: |：).*"
)
FOOTER_ROWS = 10
# An id that says there is none. Taken as typed, it would merge strangers.
NO_KEY = sorted(
    spelled(word)
    for word in (*BLANK, "?", "-", "--", "#n/a", "unknown", "none", "无", "未知", "不详")
    for spelled in (str.lower, str.upper, str.capitalize)
)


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


def put_in_hand(database: Database, file: File, landed: Landed, shaped: Shaped) -> None:
    database.run(
        "cleaning/cells",
        file=file,
        path=None if shaped.is_widened else without_wildcards(landed.path),
        widened=shaped.cells.collect() if shaped.is_widened else None,
    )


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
        "base": database.value("cleaning/last_version", versions=versions),
        "load_id": load.load_id,
        "erases_blanks": load.erases_blanks,
    }
    hold_suspects(
        database,
        file,
        versions,
        usual,
        load_id=load.load_id,
        rows=load.landed.rows,
        accepted=load.accepted,
    )
    database.run(
        "cleaning/merge",
        fields=layout.stored,
        date_column=layout.settings.records.date,
        **facts,
    )
    if file.outcomes:
        database.run("cleaning/results", loaded_on=load.loaded_on, **facts)
    if database.value("cleaning/has_unmatched"):
        window_days = layout.settings.records.result_window_days
        database.run("cleaning/match_results", window_days=window_days, versions=versions)
    database.run("cleaning/count_rows", **facts)


def _type_cells(database: Database, file: File, load: Load, shaped: Shaped, versions: str) -> None:
    """Into `entries`, with the rows that are set aside and the issues beside it."""
    put_in_hand(database, file, load.landed, shaped)
    evidence = load.landed.evidence or dialect.gather_evidence(database, file)
    dialect.settle_spellings(file, evidence, load.landed.separator)
    dialect.settle_keys(database, file)
    flawed = database.rows(
        "cleaning/lookups",
        file=file,
        described=file.described(),
        rules=file.rules(),
        undecided=list(UNDECIDED),
        loaded_on=load.loaded_on,
    )
    rules = {"totals": TOTALS, "footer": FOOTER, "footer_rows": FOOTER_ROWS, "no_key": NO_KEY}
    [(row, file.has_odd_cells, may_lack_persons)] = database.rows(
        "cleaning/stage", file=file, **rules
    )
    if row:
        raise InputError(f"row {row} is a second header, with other columns. Split the file there.")
    odd_columns = database.rows("cleaning/numbers", file=file) if file.has_odd_cells else []
    two_faced = {position: cell for position, _, cell in odd_columns if cell}
    for column in file.numbers:
        if column.position in two_faced and not column.is_settled:
            dialect.refuse_two_faced_number(column, two_faced[column.position])
    if file.person and may_lack_persons:
        name = file.person.field.name
        database.run(
            "cleaning/placeholders", file=file, versions=versions, load_id=load.load_id, name=name
        )
    file.has_revisits = database.value("cleaning/revisits", versions=versions)
    database.run("cleaning/set_aside", file=file, versions=versions, accepted=load.accepted)
    database.run("cleaning/issues", file=file, flawed=flawed, load_id=load.load_id)
    repaired = [position for position, has_numbers, _ in odd_columns if has_numbers]
    database.run(
        "cleaning/entries", file=file, repaired=repaired, sample_step=sample_step(load.landed.rows)
    )
    if file.has_revisits and not (load.accepted or load.erases_blanks):
        _keep_corrections(database, file, versions, load.load_id, repaired)


def _keep_corrections(
    database: Database, file: File, versions: str, load_id: int, repaired: list[int]
) -> None:
    positions = {
        each for (each,) in database.rows("cleaning/outdated", file=file, versions=versions)
    }
    if columns := [column for column in file.columns if column.position in positions]:
        database.run("cleaning/drop_outdated", columns=columns, repaired=repaired, load_id=load_id)
