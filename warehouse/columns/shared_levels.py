"""Which texts so many people have that publishing them points to nobody."""

from typing import NamedTuple

import polars as pl

from riskward.warehouse.db.database import Database

MIN_SHARING = 5
SMALL_TABLE = 50
"""In a first file with fewer rows than this, a text that two people have counts as shared."""
SPELLINGS_READ = 200
MANY_ROWS = 1_000
"""A spelling with so many rows is not one person's."""


class Level(NamedTuple):
    """One spelling of a column, with those that differ from it only in case or spaces."""

    spelling: str
    people: int
    is_shared: bool
    is_harmless: bool
    is_number: bool
    means_missing: bool


def count_levels(
    database: Database, cells: pl.LazyFrame, positions: list[int], person: int | None
) -> dict[int, list[Level]]:
    """Return each column's commonest spellings, commonest first, counted by people."""
    levels: dict[int, list[Level]] = {position: [] for position in positions}
    if not positions:
        return levels

    def commonest(position: int, people: pl.Expr) -> pl.DataFrame:
        counts = cells.group_by(cell=f"c{position}").agg(people=people)
        return counts.top_k(SPELLINGS_READ, by=["people", "cell"]).collect()

    def count(position: int) -> pl.DataFrame:
        counts = commonest(position, pl.len())
        # Counting people is slow, and matters only where some spelling is rare.
        if person is not None and (counts.drop_nulls()["people"] < MANY_ROWS).any():
            counts = commonest(position, pl.col(f"c{person}").n_unique())
        return counts.with_columns(position=position)

    fewest = MIN_SHARING if cells.select(pl.len()).collect().item() >= SMALL_TABLE else 2
    sample = pl.concat(map(count, positions))
    for position, *facts in database.rows("survey/levels", sample=sample, fewest=fewest):
        levels[position].append(Level(*facts))
    return levels
