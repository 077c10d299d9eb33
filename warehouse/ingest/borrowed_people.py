"""A site's people, for a file of checkups that is scored outside the site."""

import os

from riskward.errors import SiteError
from riskward.paths import CELLS, SiteFolder
from riskward.warehouse.working import Warehouse


def borrow_people(scratch: Warehouse, site: SiteFolder) -> None:
    """Let the scratch warehouse join the site's people, and read their birth dates in place."""
    for digest in scratch.database.column("people/borrow", path=str(site.warehouse.resolve())):
        stored = (site.private / CELLS / f"{digest}.parquet").absolute()
        if not os.access(stored, os.R_OK):
            raise SiteError(
                f"Ages come from the birth dates in {site.private}, which you cannot read. Score "
                "as the site's owner, or score Parquet shaped like clean_records."
            )
        (scratch.cells / stored.name).symlink_to(stored)
