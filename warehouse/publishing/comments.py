"""A column without a comment of its own gets the glossary's entry of its name."""

import tomllib

from riskward.sql import FOLDER
from riskward.warehouse.working import Warehouse


def comment_columns(warehouse: Warehouse) -> None:
    """Outside a transaction. Views have hundreds, which no query waits for."""
    glossary = tomllib.loads((FOLDER / "glossary.toml").read_text(encoding="utf-8"))
    of_tables, of_views = list[tuple[str, ...]](), list[tuple[str, ...]]()
    for table, column, is_view in warehouse.database.rows("site/uncommented"):
        if column in glossary:
            (of_views if is_view else of_tables).append((table, column, glossary[column]))
    warehouse.meanwhile("site/comment", comments=of_views)
    # Not meanwhile: a table cannot be written to while its comments change.
    warehouse.database.run_whole("site/comment", comments=of_tables)
