"""A load while it is cleaned: what every template of `sql/cleaning` may ask for."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from riskward.sql import without_wildcards
from riskward.warehouse.cleaning.file import File
from riskward.warehouse.cleaning.long_format import Shaped
from riskward.warehouse.database import Database
from riskward.warehouse.landing import Landed
from riskward.warehouse.layout import Layout


@dataclass(frozen=True)
class Load:
    load_id: int
    landed: Landed
    loaded_on: date
    erases_blanks: bool = False
    accepted: bool = False


class Bench:
    """Holds one load at a time: a new bench replaces the view `cells` with its own file's.

    `versions` names the table that the load is merged into.
    """

    def __init__(
        self, database: Database, layout: Layout, load: Load, shaped: Shaped, versions: str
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
