"""Finding the column that numbers people when its header does not say so.

Taken for a measurement, it would be a feature, and one person's checkups would count as strangers.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from riskward.config.settings import Settings
from riskward.config.vocabulary import normalise_name
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn
from riskward.warehouse.columns.missing_codes import Floats
from riskward.warehouse.readers.cells import Landed

SHORT_CODE, ANY_TEXT = r"^[A-Za-z_-]*\d{1,6}(\.0)?$", r"."
MAY_BE_PEOPLE = (reasons.ID, reasons.SCATTERED, reasons.PERSONAL)
ROWS_READ = 20_000
MIN_PEOPLE = 30
MANY_VALUES = 120
"""More than an age or a blood pressure has."""
MEASUREMENTS_COMPARED = 10
STANDARD_ERRORS = 4
"""Many pairs of columns are tried, so chance must be well ruled out."""


def ask_about_person(
    files: Sequence[Landed], found: list[InferredColumn], settings: Settings
) -> list[InferredColumn]:
    """Add a question to a private column that seems to number people, but is no short code.

    It may be a name or a national id, and a key is published, so only the user can make it one.
    """
    if settings.records.person or settings.input.test:
        return found
    keys = settings.records.columns.values()
    free = [c for c in found if c.left_out in MAY_BE_PEOPLE and c.name not in keys]
    name = find_unnamed_person(max(files, key=lambda file: file.rows), free, found, ANY_TEXT)
    question = (
        "seems to tell people apart, and some come back. Without a person column each of their "
        "checkups counts as a stranger's, which flatters a model. If analysts may see it, start "
        "again with --person and its name. If not, export a number for each person."
    )
    return [c._replace(question=question) if c.name == name else c for c in found]


def find_unnamed_person(
    file: Landed,
    free: Sequence[InferredColumn],
    found: Sequence[InferredColumn],
    form: str = SHORT_CODE,
) -> str | None:
    """Return the column of cells of this form whose equal values mark rows that are alike.

    Rows with neighbouring values of a measurement are alike too, and those of an id are not.
    """
    if not free:
        return None
    head = file.cells.head(ROWS_READ).collect()
    positions = {
        normalise_name(each): place for place, each in reversed([*enumerate(file.headers)])
    }

    def cells(column: InferredColumn) -> pl.Series | None:
        position = positions.get(normalise_name(column.name))
        return None if position is None else head[f"c{position}"]

    measured = [c for c in found if c.kind == "number" and not (c.levels or c.left_out)]
    repeated = [
        (column, codes)
        for column in free
        if column.left_out in MAY_BE_PEOPLE or (column.kind == "number" and not column.left_out)
        if (codes := cells(column)) is not None and _are_repeated_codes(column, codes, form)
    ]
    if not repeated:
        return None
    numbers = {
        column.name: own.str.replace(",", ".").cast(pl.Float64, strict=False).rank().to_numpy()
        for column in measured[: MEASUREMENTS_COMPARED + 1]
        if (own := cells(column)) is not None
    }
    people = {
        column.name: codes.n_unique()
        for column, codes in repeated
        if _marks_like_rows(codes, [v for name, v in numbers.items() if name != column.name])
    }
    return max(people, key=people.__getitem__, default=None)


def _are_repeated_codes(column: InferredColumn, codes: pl.Series, form: str) -> bool:
    if codes.has_nulls() or not codes.head(20).str.contains(form).all():
        return False
    distinct = codes.n_unique()
    if not max(MIN_PEOPLE, len(codes) / 50) <= distinct <= 0.9 * len(codes):
        return False
    if (
        column.kind == "private"
        or column.name.endswith("ID")
        or normalise_name(column.name).endswith("no")
    ):
        return True
    # Ids fill their range evenly, where a measurement crowds in the middle.
    values = codes.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    lowest, lower, upper, highest = np.quantile(values, [0.01, 0.25, 0.75, 0.99])
    return bool(distinct > MANY_VALUES and upper - lower > 0.4 * (highest - lowest))


def _marks_like_rows(codes: pl.Series, measurements: Sequence[Floats]) -> bool:
    as_numbers = codes.cast(pl.Float64, strict=False)
    order = (codes if as_numbers.has_nulls() else as_numbers).arg_sort().to_numpy()
    ordered = codes.gather(order).to_numpy()
    is_same = ordered[1:] == ordered[:-1]
    for ranks in measurements:
        steps = np.abs(np.diff(ranks[order]))
        within, between = (steps[kind & ~np.isnan(steps)] for kind in (is_same, ~is_same))
        if min(len(within), len(between)) < MIN_PEOPLE - 1:
            continue
        error = np.sqrt(within.var() / len(within) + between.var() / len(between))
        if within.mean() + STANDARD_ERRORS * error < 0.8 * between.mean():
            return True
    return False
