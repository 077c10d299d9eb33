"""Which texts so many people have that publishing them points to nobody."""

from typing import NamedTuple

import polars as pl

from riskward.warehouse.db.database import Database

MIN_SHARING = 5
SMALL_TABLE = 50
"""In a first file with fewer rows than this, a text that two people have counts as shared."""
SPELLINGS_READ = 200


class Level(NamedTuple):
    """One spelling of a column, with those that differ from it only in case or spaces."""

    spelling: str
    people: int
    is_shared: bool
    is_harmless: bool
    is_number: bool
    means_missing: bool


def min_sharing(rows: int) -> int:
    """Return how many people must have a text, in a table of so many rows."""
    return MIN_SHARING if rows >= SMALL_TABLE else 2


def count_levels(
    database: Database, cells: pl.LazyFrame, positions: list[int], person: int | None
) -> dict[int, list[Level]]:
    """Return each column's commonest spellings, commonest first, counted by people."""
    levels: dict[int, list[Level]] = {position: [] for position in positions}
    if not positions:
        return levels
    people = pl.len() if person is None else pl.col(f"c{person}").n_unique()
    counted = [
        cells.group_by(cell=f"c{position}")
        .agg(people=people)
        .top_k(SPELLINGS_READ, by=["people", "cell"])
        .with_columns(position=position)
        for position in positions
    ]
    fewest = min_sharing(cells.select(pl.len()).collect().item())
    sample = pl.concat(each.collect() for each in counted)
    for position, *facts in database.rows("survey/levels", sample=sample, fewest=fewest):
        levels[position].append(Level(*facts))
    return levels
