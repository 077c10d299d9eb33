"""The worklists' files: one for each outcome, and beside it one for each branch."""

import re
from pathlib import Path

import polars as pl

from riskward.warehouse.working import Warehouse

NO_BRANCH = "no branch"
BRANCH_BYTES = 48
"""With the outcome's 60 letters, a longer name might not fit in the 255 bytes of a file's."""


def unique_name(text: str, taken: set[str]) -> str:
    """Return the text as a file's name without a dot, unlike any `taken` in any letter case."""
    name = re.sub(r"[^\w -]", "_", text)[:60]
    while name.lower() in taken:
        name += "_"
    taken.add(name.lower())
    return name


def branch_files(
    warehouse: Warehouse, path: Path, outcome: str, people: pl.DataFrame
) -> dict[Path, pl.DataFrame]:
    """Divide an outcome's worklist among the branches. One with nobody to test has no rows."""
    if not (field := warehouse.layout.branch):
        return {}
    files, taken = {}, {NO_BRANCH}
    for branch, records in warehouse.database.rows("branches/listed", field=field, outcome=outcome):
        short = branch and branch.encode()[:BRANCH_BYTES].decode(errors="ignore")
        name = unique_name(short, taken) if short else NO_BRANCH
        files[path.with_suffix(f".{name}.csv")] = people.filter(pl.col("record_id").is_in(records))
    return files
