"""A column without a comment of its own gets the glossary's entry of its name."""

import tomllib

from riskward.sql import FOLDER
from riskward.warehouse.working import Warehouse


def comment_columns(warehouse: Warehouse) -> None:
    """Give the glossary's comment to each column that has none. Call it outside a transaction."""
    glossary = tomllib.loads((FOLDER / "glossary.toml").read_text(encoding="utf-8"))
    comments = [
        (table, column, glossary[column])
        for table, column, *_ in warehouse.database.rows("site/uncommented")
        if column in glossary
    ]
    if comments:
        warehouse.database.run("site/comment", comments=comments)
