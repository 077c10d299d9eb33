"""The form in which ids are compared. The macro `normalise_id` is the same rule in SQL."""

import polars as pl

from riskward.config.vocabulary import FLOATED_ID, NO_KEY


def normalise_ids(cells: pl.Expr) -> pl.Expr:
    """Return the ids trimmed and without a spreadsheet's `.0`, or null where a cell has no id."""
    cells = cells.str.strip_chars()
    return pl.when(~cells.is_in([*NO_KEY, ""])).then(cells.str.replace(FLOATED_ID, "$1"))
