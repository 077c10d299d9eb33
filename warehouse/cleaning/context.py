"""A load while it is cleaned: what every stage in `sql/cleaning` may ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from riskward.sql import without_wildcards
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.readers.cells import Landed

SAMPLE_ROWS = 5_000
"""The guards look at about so many of a file's rows, and so many recent records."""


@dataclass(frozen=True)
class Load:
    """A file that the site has taken, and what a person has said about it."""

    load_id: int
    landed: Landed
    loaded_on: date
    received_on: date
    """The day by the clock, whereas `loaded_on` may be the date of an earlier night."""
    erases_blanks: bool = False
    accepted: Sequence[str] = ()
    """The guards that are lifted for it. A column's is `column:` and its name."""
    is_under_contract: bool = True
    """False for a load of a site's earlier format, which only that format's guards apply to."""
    versions: str = "store.versions"
    """The table that it is merged into."""

    def lifts(self, column: str) -> bool:
        """Return whether the values of this column count as they are."""
        return f"column:{column}" in self.accepted or "*" in self.accepted


class SiteSoFar(NamedTuple):
    """The site as it was before a load: the row of `05_site_so_far.sql`."""

    last_version: int
    records: int
    """Counted no further than the guards need."""
    stored_columns: Sequence[str]
    held_columns: Sequence[str]
    has_unmatched_results: bool


class LoadContext:
    """One load, ready for the stages. A new context replaces the view `cells` with its own."""

    def __init__(self, database: Database, layout: Layout, load: Load, table: WideTable) -> None:
        self.database, self.load, self.file = database, load, File(layout, table, load.load_id)
        # The step is odd, so that rows which alternate between two sources are both sampled.
        step = 1 + 2 * (load.landed.rows // (2 * SAMPLE_ROWS))
        self.values = {**vars(load), "file": self.file, "sample_step": step}
        self.run(
            "01_cells",
            path=None if table.is_widened else without_wildcards(load.landed.path),
            widened=table.cells.collect() if table.is_widened else None,
        )

    def run(self, stage: str, /, **values: Any) -> list[tuple[Any, ...]]:
        """Run a file of `sql/cleaning`, and return the rows of its last statement."""
        return self.database.rows(f"cleaning/{stage}", **self.values, **values)
