"""A forgotten person's rows in the stored text. Each is left blank, so that rows still add up."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from riskward.config.vocabulary import FLOATED_ID, NO_KEY, normalise_name
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.erasure.forgotten import Forgotten, People
from riskward.warehouse.erasure.matching import RawRow, rejoin_fragments
from riskward.warehouse.readers.cells import save_cells
from riskward.warehouse.working import Warehouse


@dataclass
class StoredText:
    """The stored cells of one loaded file, in which people's rows can be found and blanked."""

    path: Path
    headers: Sequence[str]
    layout: Layout
    placeholders: Collection[str]
    """Person ids that stand for nobody."""
    is_void: bool = False
    unplaced: Sequence[int] = ()
    """The rows that cleaning set aside without a record."""

    @property
    def cells(self) -> pl.LazyFrame:
        """Scan the stored rows: `file_row`, `flaw`, then the cells."""
        return pl.scan_parquet(self.path, glob=False)

    @cached_property
    def keys(self) -> pl.DataFrame:
        """Return each row's person and record. Without ids, a row is known by its cells."""
        person, record = self._key("person"), self._key("id")
        person = pl.when(~person.is_in(list(self.placeholders))).then(person)
        if not self.layout.with_role("id") and not self._columns("person", "id"):
            record = self._fingerprint()
        rows = self.cells.filter(pl.col("flaw").ne_missing("forgotten"))
        return rows.select("file_row", person=person, record=record).collect()

    @property
    def is_unkeyed(self) -> pl.Expr:
        """Select the rows whose cells may not be in their columns, or that have no key."""
        is_flawed = pl.col("flaw").is_not_null() | pl.col("file_row").is_in(list(self.unplaced))
        return (is_flawed | self.is_void) & pl.col("flaw").ne_missing("forgotten")

    def rows(self, condition: pl.Expr) -> Iterator[RawRow]:
        """Yield the rows that meet the condition, with their fragments put together."""
        columns = [self.layout.get(header) for header in self.headers]
        chosen = self.cells.filter(condition).select("file_row", "flaw", pl.col(r"^c\d+$"))
        return rejoin_fragments(
            RawRow((number,), typed_cells(cells, flaw), columns)
            for number, flaw, *cells in chosen.collect().iter_rows()
        )

    def rows_of(self, people: People) -> pl.DataFrame:
        """Return the keys of the rows that have an id of theirs in its column."""
        return self.keys.filter(has_id_of(people))

    def is_row_of(self, people: People) -> pl.Expr:
        """Select the rows that have an id of theirs in its column."""
        return pl.col("file_row").is_in(self.rows_of(people)["file_row"].to_list())

    def blank(self, file_rows: Sequence[int]) -> None:
        """Write the file again with these rows empty."""
        is_theirs = pl.col("file_row").is_in(file_rows)
        blanked = self.cells.with_columns(
            pl.when(~is_theirs).then(pl.col(r"^c\d+$")).name.keep(),
            flaw=pl.when(is_theirs).then(pl.lit("forgotten")).otherwise("flaw"),
        )
        save_cells(blanked, self.path, self.path.stat().st_size)

    def _columns(self, *roles: str) -> dict[str, pl.Expr]:
        fields = enumerate(self.layout.get(header) for header in self.headers)
        return {
            f"{field.name} {position}": pl.col(f"c{position}").str.strip_chars()
            for position, field in fields
            if field and field.role in roles
        }

    def _key(self, role: str) -> pl.Expr:
        return normalise_ids(pl.coalesce(*self._columns(role).values(), pl.lit(None, pl.String)))

    def _fingerprint(self) -> pl.Expr:
        """Join a row's cells, ignoring their order, the letter case and a number's spelling."""
        cells = [
            pl.when(normalise_ids(cell).is_not_null()).then(
                pl.lit(f"{normalise_name(name.rpartition(' ')[0])}=") + pl.coalesce(number, cell)
            )
            for name, cell in sorted(self._columns("feature", "other", "date").items())
            for number in [cell.str.replace(",", ".").cast(pl.Float64, strict=False).cast(str)]
        ]
        joined = pl.concat_str(*cells, pl.lit(None), separator=";", ignore_nulls=True)
        return joined.str.to_lowercase().replace("", None)


def normalise_ids(cells: pl.Expr) -> pl.Expr:
    """Return the ids trimmed and without a spreadsheet's `.0`, or null where a cell has no id."""
    cells = cells.str.strip_chars()
    return pl.when(~cells.is_in([*NO_KEY, ""])).then(cells.str.replace(FLOATED_ID, "$1"))


def typed_cells(cells: Sequence[str | None], flaw: str | None) -> list[str]:
    """Return a stored row's cells as its line had them: a short row is stored padded."""
    count = len(cells)
    while flaw in ("short_row", "note_row") and count > 1 and cells[count - 1] is None:
        count -= 1
    return [cell or "" for cell in cells[:count]]


def has_id_of(people: People) -> pl.Expr:
    """Select the rows whose `person` or `record` is one of theirs."""
    persons, records = list(people.persons), list(people.records)
    return pl.col("person").is_in(persons) | pl.col("record").is_in(records)


def people_in(keys: pl.DataFrame) -> People:
    """Return the ids in a frame's `person` and `record` columns."""
    return People(
        *(set(keys[kind].drop_nulls().unique().to_list()) for kind in ("person", "record"))
    )


def records_of(warehouse: Warehouse, rows: pl.DataFrame, people: People) -> set[str]:
    """Return the record ids in their rows, except any that is somebody else's, by a typo."""
    records = people_in(rows).records
    ids = {"records": list(records), "persons": list(people.persons)}
    return records - set(warehouse.database.column("forget/strangers", **ids))


def leave_out_forgotten(warehouse: Warehouse, path: Path, headers: Sequence[str]) -> None:
    """Blank the rows of forgotten people in a file that has just landed."""
    if not (forgotten := Forgotten(warehouse.folder)):
        return
    placeholders = warehouse.database.column("loads/placeholders")
    text = StoredText(path, headers, warehouse.layout, placeholders)
    people = forgotten.among(people_in(text.keys))
    unkeyed = [row for row in text.rows(text.is_unkeyed) if forgotten.among(row.people).ids]
    if (rows := text.rows_of(people)).is_empty() and not unkeyed:
        return
    # A new checkup of theirs, whose result may come with nothing but its id.
    if new := records_of(warehouse, rows, people) - people.records:
        if warehouse.database.value("forget/holds_any", records=list(new)):
            forgotten.begin_erasure(People(records=new))
        forgotten.add(People(records=new))
        people.records |= new
    text.blank([*text.rows_of(people)["file_row"], *(n for row in unkeyed for n in row.lines)])
