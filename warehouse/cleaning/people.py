"""The stages that give a record its person's columns and its age: see `sql/cleaning/people`."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from riskward.sql import without_wildcards
from riskward.warehouse.cleaning.context import LoadContext


class BirthFile(NamedTuple):
    """Where the stored text has some people's birth dates, and how they are read."""

    column: str
    digest: str
    position: int
    part_order: str
    received_on: date

    def path(self, cells: Path) -> str:
        """Return its place in the folder of stored cells, as DuckDB takes a path."""
        return without_wildcards(cells / f"{self.digest}.parquet")


def join_people(context: LoadContext, last_version: int) -> None:
    """Store a table of people, and join what is known of each person to the records of a load.

    A table of people reaches all the records of those whom it names.
    """
    run, file, layout = context.run, context.file, context.file.layout
    [(filled, has_holds)] = run("people/1_columns")
    if not (filled or file.is_people or file.births):
        return
    if file.is_people:
        filled += [column.field.name for column in file.stored]
    ages = [(field, layout[name]) for field in layout.stored if (name := field.rules.age_from)]
    fields = [f for f in layout.stored if f.name in filled and not f.rules.age_from]
    birth_files = [BirthFile(*row) for row in run("people/2_reached", fields=fields)]
    run("people/3_births", birth_files=birth_files)
    if file.is_people:
        run("people/4_merge")
    has_holds |= file.is_people
    run("people/5_join", fields=fields, ages=ages, has_holds=has_holds, last_version=last_version)
