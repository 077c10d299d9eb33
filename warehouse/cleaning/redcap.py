"""REDCap exports, in which a person has a baseline row and then a row for each form or event."""

from collections.abc import Sequence

import polars as pl

from riskward.config.vocabulary import normalise_name
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import position_of
from riskward.warehouse.readers.table import positions

EVENT, FORM, INSTANCE = "redcap_event_name", "redcap_repeat_instrument", "redcap_repeat_instance"
TIME_OF_DAY = r"[ T]\d\d?:.*"


def is_redcap(headers: Sequence[str]) -> bool:
    """Return whether a file has the columns that REDCap adds for events or repeating forms."""
    return any(position_of(headers, name) is not None for name in (EVENT, INSTANCE))


def read_rows(landed: Landed, person: str) -> pl.DataFrame:
    """Return the rows, with null for a blank, and each one's `person`, `form` and `is_baseline`.

    The baseline is the first of a person's rows that is no instance of a repeating form.
    """

    def cell(name: str) -> pl.Expr:
        position = position_of(landed.headers, name)
        return pl.lit(None, pl.String) if position is None else pl.col(f"c{position}")

    is_whole = pl.col("flaw").is_null() | (pl.col("flaw") == "short_row")
    is_single = cell(INSTANCE).is_null() & pl.col("person").is_not_null()
    return (
        landed.cells.with_columns(pl.col(r"^c\d+$").str.strip_chars().replace("", None))
        .with_columns(person=pl.when(is_whole).then(cell(person)), form=cell(FORM))
        .with_columns(is_baseline=is_single & (is_single.cum_sum().over("person") == 1))
        .collect()
    )


def split_export(landed: Landed, layout: Layout) -> WideTable:
    """Return the export's checkups, with its baseline rows as their table of people.

    Each checkup also gets a copy of its person's baseline, so that its first version is whole.
    """
    headers = {f"c{p}": h for p, h in enumerate(landed.headers) if h and not _is_status(h, layout)}
    roles = {cell: field.role for cell, h in headers.items() if (field := layout.get(h))}
    person = next((cell for cell, role in roles.items() if role == "person"), "c0")
    rows = read_rows(landed, landed.headers[int(person[1:])])
    # Each form has a date of its own, whose header is an alias of the date column.
    dates = [cell for cell, role in roles.items() if role == "date"]
    dates.sort(key=lambda cell: layout[headers[cell]].name != headers[cell])
    for alias in dates[1:]:
        rows = rows.with_columns(pl.coalesce(dates[0], alias))
        del headers[alias]
    data = [cell for cell in headers if roles.get(cell) not in ("id", "person", "date")]
    copied = [cell for cell in data if _is_per_person(rows, cell, headers[cell], layout)]
    own = [pl.col(cell).is_not_null() for cell in (*data, *dates[:1]) if cell not in copied]
    rows = rows.with_columns(is_checkup=pl.any_horizontal(~pl.col("is_baseline"), *own))
    per_person = [headers[cell] for cell in copied]

    # Its cells keep their places, since a birth date is read again from the stored text.
    of_people = {person, *(cell for cell in copied if roles.get(cell) != "outcome")}
    baselines = rows.filter("is_baseline").with_columns(file_rows=1 - pl.col("is_checkup"))
    people = WideTable(
        [header if f"c{p}" in of_people else "" for p, header in enumerate(landed.headers)],
        baselines.select(*landed.cells.collect_schema(), "file_rows").lazy(),
        is_widened=True,
        per_person=per_person,
        is_people=True,
    )
    if not rows["is_checkup"].any():
        return people
    baseline = (pl.col(cell).filter("is_baseline").first().over("person") for cell in copied)
    rows = rows.with_columns(map(pl.coalesce, copied, baseline)).filter("is_checkup")
    checkups = _one_row_a_day(rows, list(headers), dates[0] if dates else None)
    return WideTable(
        list(headers.values()),
        checkups.lazy(),
        is_widened=True,
        per_person=per_person,
        people=people if len(baselines) else None,
    )


def _one_row_a_day(rows: pl.DataFrame, cells: list[str], date: str | None) -> pl.DataFrame:
    """Put together the forms that a person has on one day. A row with no date stays alone."""
    day = pl.col(date).str.replace(TIME_OF_DAY, "") if date else pl.lit(None, pl.String)
    rows = rows.with_columns(day=pl.when(pl.col("person").is_not_null()).then(day))
    # A form that a day has twice makes a second row, which is then a repeated id like any other.
    again = pl.int_range(pl.len()).over("person", "day", "form")
    newest = (pl.col(cell).drop_nulls().last() for cell in cells)
    return (
        rows.with_columns(again=pl.when(pl.col("day").is_null()).then("file_row").otherwise(again))
        .group_by("person", "day", "again")
        .agg(
            pl.col("file_row", "flaw").min(),
            file_rows=pl.len(),
            **dict(zip(positions(len(cells)), newest, strict=True)),
        )
        .drop("person", "day", "again")
        .sort("file_row")
    )


def _is_status(header: str, layout: Layout) -> bool:
    """Return whether it is REDCap's bookkeeping. A form's status may follow from a result."""
    name = normalise_name(header)
    is_redcaps = header.lower().endswith("_complete") or name in map(
        normalise_name, (EVENT, FORM, INSTANCE)
    )
    return is_redcaps and not layout.get(header)


def _is_per_person(rows: pl.DataFrame, cell: str, header: str, layout: Layout) -> bool:
    """Follow the settings, or for a column that is new, see whether only baselines fill it."""
    field = layout.get(header)
    if field and (field.role != "outcome" or field.found.kind or field.is_per_person):
        return field.is_per_person
    later = rows.filter(~pl.col("is_baseline"), pl.col("person").is_not_null())[cell]
    return 0 < len(later) == later.null_count() and rows[cell].count() > 0
