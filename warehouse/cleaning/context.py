"""A load while it is cleaned: what every stage in `sql/cleaning` may ask for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from riskward.sql import without_wildcards
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.readers.cells import Landed

SAMPLE_ROWS = 5_000
"""The guards look at about so many of a file's rows, and so many recent records."""
Verdict = TypeVar("Verdict")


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


class UnlikeError(Exception):
    """Files cannot be cleaned as one. Each of `cuts` is the place of one that starts a new run."""

    def __init__(self, cuts: Iterable[int]) -> None:
        self.cuts = set(cuts)


class LoadContext:
    """One load, ready for the stages. A new context replaces the view `cells` with its own.

    With `later` loads it is a batch, in which each file is a part: see `together.py`.
    """

    def __init__(
        self,
        database: Database,
        layout: Layout,
        load: Load,
        table: WideTable,
        later: Sequence[Load] = (),
    ) -> None:
        self.database, self.load, self.file = database, load, File(layout, table, load.load_id)
        self.parts = [load.landed, *(each.landed for each in later)]
        # The step is odd, so that rows which alternate between two sources are both sampled.
        step = 1 + 2 * (load.landed.rows // (2 * SAMPLE_ROWS))
        self.values = {**vars(load), "file": self.file, "sample_step": step}
        self.values["is_batch"] = bool(later)
        self.run(
            "together/1_cells" if later else "01_cells",
            paths=[without_wildcards(part.path) for part in self.parts],
            widened=table.cells.collect() if table.is_widened else None,
        )

    def run(self, stage: str, /, **values: Any) -> list[tuple[Any, ...]]:
        """Run a file of `sql/cleaning`, and return the rows of its last statement."""
        return self.database.rows(f"cleaning/{stage}", **self.values, **values)

    def by_part(self, stage: str, /, **values: Any) -> list[list[Sequence[Any]]]:
        """Run a stage whose rows begin with their part, and return the rest of each part's rows."""
        parts: list[list[Sequence[Any]]] = [[] for _ in self.parts]
        for part, *row in self.run(stage, **values):
            parts[part].append(row)
        return parts

    @staticmethod
    def agreed(verdicts: Sequence[Verdict]) -> Verdict:
        """Return the verdict that all the parts share, or raise `UnlikeError`."""
        if cuts := [part for part, (a, b) in enumerate(pairwise(verdicts), 1) if a != b]:
            raise UnlikeError(cuts)
        return verdicts[0]
