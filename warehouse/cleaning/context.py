"""A load while it is cleaned: what every template of `sql/cleaning` may ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from riskward.sql import without_wildcards
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.cleaning.long_format import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.readers.landing import Landed


@dataclass(frozen=True)
class Load:
    """A file that the site has taken, and what a person has said about it."""

    load_id: int
    landed: Landed
    loaded_on: date
    received_on: date
    """By the clock, where `loaded_on` may be the date of an earlier night."""
    erases_blanks: bool = False
    accepted: Sequence[str] = ()
    """The guards that are lifted for it. A column's is `column:` and its name."""
    is_under_contract: bool = True
    """False for a load of a site's earlier format, which only that format's guards apply to."""

    def lifts(self, column: str) -> bool:
        """Return whether the values of this column count as they are."""
        return f"column:{column}" in self.accepted or "*" in self.accepted


class LoadContext:
    """Holds one load at a time: a new bench replaces the view `cells` with its own file's.

    `versions` names the table that the load is merged into.
    """

    def __init__(
        self, database: Database, layout: Layout, load: Load, shaped: WideTable, versions: str
    ) -> None:
        self.load, self.file = load, File(layout, shaped, load.load_id)
        facts = {**vars(load), "file": self.file, "versions": versions}
        self.run = partial(database.run, **facts)
        self.rows = partial(database.rows, **facts)
        self.value = partial(database.value, **facts)
        self.run(
            "cleaning/cells",
            path=None if shaped.is_widened else without_wildcards(load.landed.path),
            widened=shaped.cells.collect() if shaped.is_widened else None,
        )
