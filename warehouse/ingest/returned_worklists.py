"""A worklist that comes back filled in: how it is told from other files, and matched to records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

import polars as pl

from riskward.config import follow_up
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.warehouse.erasure.forgotten import Forgotten, People
from riskward.warehouse.ingest.check_codes import PATTERN, CheckCode
from riskward.warehouse.ingest.marks import Mark, as_table, check_stored_form
from riskward.warehouse.readers.cells import Landed, store_table
from riskward.warehouse.readers.table import HEAD_ROWS
from riskward.warehouse.working import Warehouse

CODE_HEADER = "check_code"
HEADERS = {
    "record_id": ("record_id", "record id", "记录号", "记录编号", "编号"),
    "rank": ("rank", "排名", "序号"),
    "status": ("status", "状态"),
    "note": ("note", "notes", "备注"),
    "result": ("result", "结果"),
}
FILLED_IN = ("status", "note", "result")
TELLING_HEADERS = {"rank", "risk", "tier", "action", "audit", "reasons", "is_new", CODE_HEADER}
"""With three of these that the site does not know, a file is a worklist that has lost its codes."""
START_AGAIN = "Enter it again on a fresh copy of the worklist, or use `riskward mark`."

Row = Mapping[str, str]


def read_if_worklist(warehouse: Warehouse, landed: Landed) -> Landed:
    """Return a worklist as the marks that it holds, and any other file as it is."""
    if follow_up.RECORD in landed.headers:
        check_stored_form(landed)
        return landed
    if not (codes := _column_of_codes(landed)):
        unknown = {normalise_name(each) for each in landed.headers} - {*warehouse.layout.by_name}
        if len(unknown & TELLING_HEADERS) >= 3:
            raise InputError(f"it is a worklist without any {CODE_HEADER}. {START_AGAIN}")
        return landed
    marks = list(_marks(warehouse, _rows(landed, codes)))
    _refuse_contradictions(marks)
    if rows := [m.file_row for m in marks if m.result and m.outcome in warehouse.layout.windows]:
        raise _refusal(rows[0], "has a result, which only later checkups can give. Clear it.")
    table = as_table(marks)
    # The separator tells of decimal marks. With it goes an encoding that can write any id.
    encoding = landed.separator and "utf_8_sig"
    table = replace(table, encoding=encoding, separator=landed.separator, sheet=landed.sheet)
    return store_table(table, landed.file, landed.digest, 0, warehouse.cells)


def _column_of_codes(landed: Landed) -> str | None:
    head = landed.cells.head(HEAD_ROWS).drop("file_row", "flaw").collect()
    # One search of all the cells costs an ordinary file next to nothing, however wide it is.
    cells = head.unpivot().filter(pl.col("value").str.contains(rf"(?i)^\s*{PATTERN}\s*$"))
    return str(cells["variable"].mode().min()) if len(cells) else None


def _rows(landed: Landed, codes: str) -> dict[int, Row]:
    """Return the cells that matter in each row, under the worklist's own headers."""
    cells = {"code": pl.col(codes), "flaw": pl.col("flaw")}
    for name, words in HEADERS.items():
        places = [n for n, header in enumerate(landed.headers) if normalise_name(header) in words]
        own = [n for n in places if landed.headers[n] == name] or places
        if len(own) != 1 and name != "rank":
            raise InputError(
                f'it is a worklist, and needs one column that is headed "{name}". Put it back.'
            )
        cells[name] = pl.col(f"c{own[0]}") if own else pl.lit("")
    text = {name: cell.str.strip_chars().fill_null("") for name, cell in cells.items()}
    rows = landed.cells.select("file_row", **text).collect()
    return {row["file_row"]: row for row in rows.iter_rows(named=True)}


def _marks(warehouse: Warehouse, rows: Mapping[int, Row]) -> Iterator[Mark]:
    """Match each row to its record. One that cannot be matched matters only if it is filled in."""
    codes = {number: CheckCode.parse(row["code"]) for number, row in rows.items()}
    keys = [code.key for code in codes.values() if code]
    records = defaultdict(list)
    for key, *found in warehouse.database.rows(
        "worklist/keys", keys=keys, outcomes=warehouse.outcomes
    ):
        records[key].append(found)
    typed_ids = People(records={row["record_id"] for row in rows.values()})
    forgotten = Forgotten(warehouse.folder).among(typed_ids).records
    for number, row in rows.items():
        if row["flaw"] == "broken_row":
            raise _refusal(number, "has more cells than the header. Put quotes around its note.")
        code = codes[number]
        known = records[code.key] if code else []
        fitting = [
            (outcome, record)
            for outcome, record in known
            if code and code.belongs_beside(record, row["record_id"], row["rank"])
        ]
        if code and len(fitting) == 1:
            yield _mark(number, row, code, *fitting[0])
        elif code and not known and row["record_id"] in forgotten:
            yield Mark(number, row["record_id"])
        elif known:
            raise _refusal(
                number,
                f"has a {CODE_HEADER} that was not written beside its record_id and rank, as "
                f"when only some columns are sorted. {START_AGAIN}",
            )
        elif any(row[name] for name in FILLED_IN) and row["flaw"] != "not_a_record":
            raise _refusal(
                number,
                f"is filled in, but its {CODE_HEADER} is missing, or belongs to no record of "
                "this site. Delete the row, and use `riskward mark` for it.",
            )


def _mark(number: int, row: Row, code: CheckCode, outcome: str, record_id: str) -> Mark:
    status = follow_up.status_named(row["status"])
    if row["status"] and not status:
        problem = f"has an unknown status. Write one of: {follow_up.choices()}."
        raise _refusal(number, problem, f"It is {row['status']}")
    # The status that the list came with is no news, and may be out of date by now.
    news = status if status != code.status else None
    note, result = row["note"] or None, row["result"] or None
    return Mark(number, record_id, outcome, news, note, code.night, result)


def _refuse_contradictions(marks: Sequence[Mark]) -> None:
    """Refuse two rows that say different things of one person, as pasted copies may."""
    firsts: dict[object, Mark] = {}
    for name in ("status", "result"):
        for mark in filter(attrgetter(name), marks):
            first = firsts.setdefault((name, mark.outcome, mark.record_id), mark)
            if getattr(first, name) != getattr(mark, name):
                problem = f"gives the record of row {first.file_row} another {name}. Keep one."
                raise _refusal(mark.file_row, problem)


def _refusal(number: int, problem: str, quote: str | None = None) -> InputError:
    return InputError(f"it is a worklist, and row {number} {problem}", quote)
