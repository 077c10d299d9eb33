"""A forgotten person's rows in the stored text. Each is left blank, so that rows still add up."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from riskward.config.vocabulary import NO_KEY, fold
from riskward.warehouse.forgotten import Forgotten, People
from riskward.warehouse.landing import save_cells
from riskward.warehouse.layout import Layout
from riskward.warehouse.working import Warehouse

# A spreadsheet or pandas writes the id 17 as 17.0.
FLOATED = r"^(\d+)\.0+$"


@dataclass
class StoredText:
    path: Path
    headers: Sequence[str]
    layout: Layout
    placeholders: Collection[str]
    """Person ids that stand for nobody."""

    @property
    def cells(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.path, glob=False)

    @cached_property
    def keys(self) -> pl.DataFrame:
        """Each row's person and record. Where a site has no ids, a row is known by its cells."""
        person, record = self._key("person"), self._key("id")
        person = pl.when(~person.is_in(list(self.placeholders))).then(person)
        if not self.layout.with_role("id") and not self._columns("person"):
            record = self._likeness()
        rows = self.cells.filter(pl.col("flaw").ne_missing("forgotten"))
        return rows.select("file_row", person=person, record=record).collect()

    def rows_of(self, people: People) -> pl.DataFrame:
        is_person = pl.col("person").is_in(list(people.persons))
        return self.keys.filter(is_person | pl.col("record").is_in(list(people.records)))

    def blank(self, file_rows: Sequence[int]) -> None:
        is_theirs = pl.col("file_row").is_in(file_rows)
        blanked = self.cells.with_columns(
            pl.when(~is_theirs).then(pl.col(r"^c\d+$")).name.keep(),
            flaw=pl.when(is_theirs).then(pl.lit("forgotten")).otherwise("flaw"),
        )
        save_cells(blanked, self.path, self.path.stat().st_size)

    def _columns(self, *roles: str) -> dict[str, pl.Expr]:
        fields = enumerate(self.layout.by_name.get(fold(header)) for header in self.headers)
        return {
            f"{field.name} {position}": pl.col(f"c{position}").str.strip_chars()
            for position, field in fields
            if field and field.role in roles
        }

    def _key(self, role: str) -> pl.Expr:
        cell = pl.coalesce(*self._columns(role).values(), pl.lit(None, pl.String))
        return pl.when(~cell.is_in([*NO_KEY, ""])).then(cell.str.replace(FLOATED, "$1"))

    def _likeness(self) -> pl.Expr:
        """The same whatever the order of the columns, the letter case or a number's spelling."""
        cells = [
            pl.when(~cell.is_in([*NO_KEY, ""])).then(
                pl.lit(f"{fold(name.rpartition(' ')[0])}=") + pl.coalesce(number, cell)
            )
            for name, cell in sorted(self._columns("feature", "other", "date").items())
            for number in [cell.str.replace(",", ".").cast(pl.Float64, strict=False).cast(str)]
        ]
        joined = pl.concat_str(*cells, pl.lit(None), separator=";", ignore_nulls=True)
        return joined.str.to_lowercase().replace("", None)


def read_placeholders(warehouse: Warehouse) -> list[str]:
    return [each for (each,) in warehouse.database.rows("loads/placeholders")]


def as_key(typed: str) -> str:
    return re.sub(FLOATED, r"\1", typed.strip())


def people_in(keys: pl.DataFrame) -> People:
    return People(set(keys["person"].drop_nulls()), set(keys["record"].drop_nulls()))


def own_records(warehouse: Warehouse, rows: pl.DataFrame, people: People) -> set[str]:
    """The record ids in these people's rows, but for one that a slip took from somebody else."""
    records = people_in(rows).records
    ids = {"records": list(records), "persons": list(people.persons)}
    return records - {each for (each,) in warehouse.database.rows("forget/strangers", **ids)}


def leave_out_forgotten(warehouse: Warehouse, path: Path, headers: Sequence[str]) -> None:
    """From a file that has just landed."""
    if not (forgotten := Forgotten(warehouse.folder)):
        return
    text = StoredText(path, headers, warehouse.layout, read_placeholders(warehouse))
    people = forgotten.among(people_in(text.keys))
    if (rows := text.rows_of(people)).is_empty():
        return
    # A new checkup of theirs, whose result may come with nothing but its id.
    if new := own_records(warehouse, rows, people) - people.records:
        if warehouse.database.value("forget/holds_any", records=list(new)):
            forgotten.begin_erasure(People(records=new))
        forgotten.add(People(records=new))
        people.records |= new
    text.blank(text.rows_of(people)["file_row"].to_list())
