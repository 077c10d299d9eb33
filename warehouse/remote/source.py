"""A source of records in another database."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from riskward.config.databases import SourceSettings
from riskward.config.resources import ResourceSettings
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import position_of
from riskward.warehouse.readers.table import ReadOptions
from riskward.warehouse.remote.child import Address, call_in_child

if TYPE_CHECKING:
    from riskward.warehouse.working import Warehouse


@dataclass
class DatabaseSource:
    """One `[sources.NAME]` of the settings."""

    key: str
    settings: SourceSettings
    root: Path
    loads_cursor: bool = True
    """A mere cursor is kept out of the records. It moves when a result comes, so it would give the
    result away, and cause a new score."""
    bookmark: str | None = None
    """The stem of the file to go on from. Storing the rows moves it on."""

    @property
    def name(self) -> str:
        """Return the name under which its loads are listed."""
        return f"source {self.key}"

    def store(self, options: ReadOptions, limits: ResourceSettings) -> Landed:
        """Write the cells of the rows that are new or changed since the bookmark."""
        address = Address.of(self.settings, self.root, limits)
        pulled: tuple[Landed, str] = call_in_child("changes:pull", limits, self, address, options)
        landed, self.bookmark = pulled
        left_out = None if self.loads_cursor else position_of(landed.headers, self.settings.cursor)
        headers = ["" if place == left_out else name for place, name in enumerate(landed.headers)]
        return replace(landed, headers=headers)

    def save_bookmark(self, warehouse: "Warehouse") -> None:
        """Note how far it has been read. Call it in the transaction that loads the rows."""
        warehouse.database.run("databases/save_bookmark", source=self.key, stem=self.bookmark)
