"""Loads under the names of their files, for the site's owner."""

from collections.abc import Iterable
from pathlib import Path

from riskward.types.load import LoadSummary
from riskward.warehouse.db.file_names import FileNames


def with_file_names(loads: Iterable[LoadSummary], private: Path) -> list[LoadSummary]:
    """Return the loads under their files' real names, if this user may read those."""
    try:
        names = FileNames(private).by_label
    except PermissionError:
        names = {}
    return [load._replace(file=names.get(load.file, load.file)) for load in loads]
