"""What nurses say of the people on the list, stored as a load of results by record id.

It is then cleaned, voided, erased and backed up as any load is. Its notes stay in the stored text.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

import polars as pl

from riskward.config import follow_up
from riskward.config.settings import did_you_mean
from riskward.errors import InputError, QueryError, SettingsError
from riskward.warehouse.readers.cells import Landed, store_table
from riskward.warehouse.readers.table import TextTable, positions
from riskward.warehouse.working import Warehouse

BETWEEN_NOTES = " | "
# What keeps a note from running as a formula comes back with it.
GUARDING_QUOTE = re.compile(r"^'(?=\s*[-=+@＝＋－＠])")


class Mark(NamedTuple):
    """One row of a returned worklist. One whose person is forgotten has only an id."""

    file_row: int
    record_id: str
    outcome: str | None = None
    status: str | None = None
    note: str | None = None
    night: date | None = None
    """That of the list which was filled in."""
    result: str | None = None


def as_table(marks: Sequence[Mark]) -> TextTable:
    """Return marks as the rows of a file, with a column of results for each outcome with any."""
    outcomes = sorted({each.outcome for each in marks if each.outcome and each.result})
    headers = [follow_up.RECORD, *follow_up.MARK_HEADERS, *outcomes]
    rows = [
        (row, None, record_id, outcome, status, note, night and str(night), *results)
        for row, record_id, outcome, status, note, night, result in marks
        for results in [[result if name == outcome else None for name in outcomes]]
    ]
    cells = dict.fromkeys(["flaw", *positions(len(headers))], pl.String)
    return TextTable(headers, pl.LazyFrame(rows, {"file_row": pl.UInt32} | cells, orient="row"))


def check_stored_form(landed: Landed) -> None:
    """Refuse a file under those headers, unless it is like the copy that `forget` archives."""
    if tuple(landed.headers[:5]) == (follow_up.RECORD, *follow_up.MARK_HEADERS):
        status, night = pl.col("c2").replace("", None), pl.col("c4").replace("", None)
        is_odd = ~status.is_in(list(follow_up.STATUSES))
        is_odd |= night.is_not_null() & night.str.to_date("%F", strict=False).is_null()
        if not landed.cells.select(is_odd.any()).collect().item():
            return
    raise InputError("it is an archived worklist that has been edited. Send it as it was.")


def land_marks(
    warehouse: Warehouse, records: Sequence[str], word: str | None, note: str, outcome: str | None
) -> Landed:
    """Store one status and note for some records, under each outcome that has listed them."""
    status, outcomes = follow_up.status_named(word or ""), warehouse.outcomes
    if not status and (word or not note.strip()):
        raise SettingsError(f"Give a note, or one of these statuses: {follow_up.choices()}.")
    if outcome and outcome not in outcomes:
        raise SettingsError(f'There is no outcome "{outcome}". {did_you_mean(outcome, outcomes)}')
    listed = warehouse.database.rows(
        "worklist/ever_listed", records=list(records), outcomes=[outcome] if outcome else outcomes
    )
    if strangers := sorted({*records} - {record for _, record in listed}):
        raise QueryError(
            f'No worklist has had a record "{strangers[0]}", and nobody was marked. '
            "Give the record_id as `riskward sql 'from worklist'` shows it."
        )
    marks = [
        Mark(row, record, name, status, note.strip() or None)
        for row, (name, record) in enumerate(listed, 1)
    ]
    # The same may be said twice, with something else between, so it is never a duplicate.
    content = datetime.now(UTC).isoformat()
    return store_table(as_table(marks), "(mark)", content, 0, warehouse.cells)


def worklist_rows(warehouse: Warehouse, outcome: str) -> pl.DataFrame:
    """Return an outcome's worklist as its file has it, with each person's notes so far."""
    words = follow_up.status_words(warehouse.settings.language)
    people = warehouse.database.frame(
        "worklist/rows", outcome=outcome, statuses=list(words), words=list(words.values())
    )
    if not (notes := _notes(warehouse, outcome)):
        return people
    return people.with_columns(note=pl.col("record_id").replace_strict(notes, default=None))


def _notes(warehouse: Warehouse, outcome: str) -> dict[str, str]:
    """Join each record's notes, less any that comes again or that a later one goes on from."""
    notes: dict[str, list[str]] = defaultdict(list)
    for digest, headers, rows, ids in warehouse.database.rows("worklist/notes", outcome=outcome):
        records = dict(zip(rows, ids, strict=True))
        cells = pl.scan_parquet(warehouse.cells / f"{digest}.parquet", glob=False)
        typed = cells.select("file_row", f"c{headers.index(follow_up.NOTE)}").drop_nulls()
        for row, cell in typed.filter(pl.col("file_row").is_in(rows)).collect().iter_rows():
            earlier = notes[records[row]]
            for note in map(str.strip, GUARDING_QUOTE.sub("", cell).split(BETWEEN_NOTES)):
                if not any(each.startswith(note) for each in earlier):
                    earlier[:] = [each for each in earlier if not note.startswith(each)] + [note]
    return {record: BETWEEN_NOTES.join(each) for record, each in notes.items()}
