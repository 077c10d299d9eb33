"""A file's cells in the shape that cleaning takes: one row per record."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl


class WideTable(NamedTuple):
    """A file with one column per header."""

    headers: Sequence[str]
    cells: pl.LazyFrame
    is_widened: bool = False
    units: Mapping[str, str] = {}
    """The commonest unit of each test, under its folded name."""
    specimens: Mapping[str, str] = {}
    """The specimen that each test's plain name stands for."""
    specimen_header: str | None = None
    rare_tests: Sequence[int] = ()
    """The rows of tests that too few records have for their names to be published."""
    per_person: Sequence[str] = ()
    """The headers of the columns that were copied from a person's row to their checkups."""
    is_people: bool = False
    """Whether it is the baseline rows of a REDCap export."""
    people: "WideTable | None" = None
    """Those rows, if it is that export's checkups."""

    @property
    def whole_rows(self) -> pl.LazyFrame:
        """Return the rows whose cells are known to be in their own columns."""
        is_whole = pl.col("flaw").is_null() | (pl.col("flaw") == "short_row")
        # Behind a filter, even the first and the last rows take a scan to find.
        are_all_whole = self.cells.select(is_whole.all()).collect().item()
        return self.cells if are_all_whole else self.cells.filter(is_whole)
