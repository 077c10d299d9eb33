"""A term's shape: what it adds to the logit, at values that many records have and none gives away.

`reports/charts/terms.py` draws it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import ceil, floor, log10
from typing import TYPE_CHECKING

from riskward.types.scorecard import Term

if TYPE_CHECKING:
    import polars as pl

Values = tuple[float, ...] | tuple[str, ...]

MIN_RECORDS = 10
"""So many records have each level that is drawn, and lie at or beyond each end of a range."""
TAIL = 0.025
MAX_LEVELS = 8
"""A number with no more values than this is a code or a grade, and is drawn as levels."""
MAX_LINES = 4
MAX_STEPS = 40


@dataclass(frozen=True)
class Shape:
    """One term, along its first feature. A pair has a line for some values of its second."""

    features: tuple[str, ...]
    values: Values
    is_continuous: bool
    lines: Mapping[float | str | None, tuple[float, ...]]
    """What it adds at each of `values`, by the second feature's value. None is for no value."""
    missing: float | None
    """What it adds without a value, if enough records have none."""


def shape_of(term: Term, records: "pl.DataFrame") -> Shape | None:
    """Return the term's shape over these records' clipped values, unless they are too few."""
    import polars as pl

    grids = {name: _grid(records[name].drop_nulls()) for name in term.features}
    # A number makes the better axis, and one with gaps the better lines.
    first, *others = sorted(
        grids, key=lambda name: (not grids[name][1], records[name].null_count())
    )
    values, is_continuous = grids[first]
    keys: tuple[float | str | None, ...] = _few(*grids[others[0]]) if others else (None,)
    if others and keys and records[others[0]].null_count() >= TAIL * len(records) + MIN_RECORDS:
        keys = (*keys[: MAX_LINES - 1], None)
    if len(values) < 2 or not keys:
        return None
    places, columns = list(product(keys, values)), [*others, first]
    frame = pl.DataFrame([place[-len(columns) :] for place in places], columns, orient="row")
    added = term.contribution({name: pl.col(name) for name in columns}).fill_null(term.missing)
    logits = frame.with_columns(added.alias(" logit"))[" logit"].to_list()
    lines = {
        key: tuple(logits[at * len(values) : (at + 1) * len(values)]) for at, key in enumerate(keys)
    }
    has_gaps = not others and records[first].null_count() >= MIN_RECORDS
    return Shape((first, *others), values, is_continuous, lines, term.missing if has_gaps else None)


def _grid(column: "pl.Series") -> tuple[Values, bool]:
    """Return the values to draw, and whether they are round steps along a range."""
    if not column.dtype.is_numeric() or column.n_unique() <= MAX_LEVELS:
        counts = column.alias("level").value_counts().sort("count", "level", descending=True)
        common = counts.filter(counts["count"] >= MIN_RECORDS)["level"].head(MAX_LEVELS)
        return tuple(common.sort()), False
    ordered, tail = column.sort(), max(MIN_RECORDS, int(TAIL * len(column)))
    if len(column) < 3 * tail or (low := ordered[tail]) >= (high := ordered[-tail - 1]):
        return (), True
    magnitude = 10.0 ** floor(log10((high - low) / MAX_STEPS))
    step = next(
        magnitude * n for n in (1, 2, 5, 10, 20) if (high - low) / magnitude / n <= MAX_STEPS
    )
    steps = range(ceil(low / step), floor(high / step) + 1)
    return tuple(float(f"{index * step:.12g}") for index in steps), True


def _few(values: Values, is_continuous: bool) -> Values:
    """Return a low, a middle and a high value of a range, or the first levels."""
    sixth = len(values) // 6
    return values[sixth :: 2 * sixth][:3] if is_continuous and sixth else values[:MAX_LINES]
