"""Guessing which columns describe a person, and which of them tells their age."""

from collections.abc import Collection, Sequence

import polars as pl

from riskward.config import headers
from riskward.config.columns import USUAL_DIGITS
from riskward.config.vocabulary import normalise_name
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn, Layout
from riskward.warehouse.columns.pairs import names_of_halves
from riskward.warehouse.readers.landing import position_of

MIN_DISTINCT = 0.95
"""A table of people may have a few of them twice, as slips or corrections."""
ROWS_READ = 200_000
IN_BOTH = (
    "is in a table of people, and also comes with checkups. A checkup that has no value of its own "
    "gets the person's. If the value changes over time, take it out of the table of people."
)


def has_a_row_a_person(
    file_headers: Sequence[str], cells: pl.LazyFrame, person: str | None
) -> bool:
    """Return whether the file has the person column, and hardly anybody twice."""
    if (position := position_of(file_headers, person)) is None:
        return False
    ids = cells.select(f"c{position}").head(ROWS_READ).drop_nulls().collect().to_series()
    return ids.n_unique() + 1 >= MIN_DISTINCT * len(ids)


def columns_of_people(layout: Layout, file_headers: Sequence[str], cells: pl.LazyFrame) -> set[str]:
    """Return the folded names of a file's columns if it is shaped like a table of people."""
    fields = {header: layout.get(header) for header in file_headers if header}
    roles = {field.role: header for header, field in fields.items() if field}
    if roles.keys() & {"id", "date", "result_date", "outcome"}:
        return set()
    if not has_a_row_a_person(file_headers, cells, roles.get("person")):
        return set()
    names = fields.keys() - {roles["person"]}
    return {normalise_name(each) for name in names for each in (name, *names_of_halves(name))}


def mark_per_person(
    found: Sequence[InferredColumn], of_people: Collection[str], of_checkups: Collection[str] = ()
) -> list[InferredColumn]:
    """Mark the columns with these folded names, and ask about any that checkups have too."""

    def marked(column: InferredColumn) -> InferredColumn:
        may_change = column.kind != "private" and headers.trait_of(column.name) != "sex"
        is_in_both = may_change and normalise_name(column.name) in of_checkups
        return column._replace(per_person=True, question=IN_BOTH if is_in_both else column.question)

    return [marked(c) if normalise_name(c.name) in of_people else c for c in found]


def with_age(
    new: Sequence[InferredColumn], layout: Layout, spoken_for: Collection[str] = ()
) -> list[InferredColumn]:
    """Add an age if the new columns have a birth date or year, and checkups have a date but no age.

    Whatever tells of the birth is then private, since a year, a month and a day add up to a date.
    """
    every = [*new, *(field.found for field in layout.fields)]
    has_age = any(headers.trait_of(c.name) == "age" and not c.per_person for c in every)
    if has_age or any(f.rules.age_from for f in layout.fields) or not layout.settings.records.date:
        return list(new)
    free = [column for column in new if normalise_name(column.name) not in spoken_for]
    dates = [
        c for c in free if c.left_out == reasons.BIRTH_DATE and headers.is_birth_header(c.name)
    ]
    dates.sort(key=lambda column: headers.trait_of(column.name) != "birth")
    parts = [c for c in free if c.kind and headers.is_part_of_birth_header(c.name)]
    # Years, or a spreadsheet's counts of days. A number called "birth day" is the day of the month.
    numbers = [c for c in free if c.kind == "number" and headers.trait_of(c.name) == "birth"]
    numbers = [c for c in numbers if not (c in parts and headers.is_date_header(c.name))]
    if not (births := dates + numbers):
        return list(new)
    name = "age_at_checkup" if any(normalise_name(c.name) == "age" for c in every) else "age"
    private = {
        c.name: InferredColumn(
            c.name, "private", reasons.BIRTH_DATE, digits=USUAL_DIGITS, per_person=c.per_person
        )
        for c in parts + numbers
    }
    return [
        *(private.get(column.name, column) for column in new),
        InferredColumn(name, "number", digits=USUAL_DIGITS, age_from=births[0].name),
    ]
