"""The term of a pair of features, a small grid. Its SQL is in `sql/terms/pair.sql`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any, NamedTuple, Self

import polars as pl

from riskward.types.scorecard import FeatureType, Term, TermRow

Key = tuple[float | None, str | None]
"""A place on an axis as it is stored: a bin's start, or a level, or neither for missing."""


class Axis(NamedTuple):
    """One side of a grid. Place 0 is for a missing value, and for a level that is not listed."""

    feature: str
    starts: tuple[float, ...] = ()
    """A number's bins, each from its start, inclusive. They rise, from -inf."""
    levels: tuple[str, ...] = ()
    """A category's levels, sorted."""

    @property
    def keys(self) -> list[Key]:
        """Return each place's key, in order."""
        bins, levels = [(each, None) for each in self.starts], [(None, e) for e in self.levels]
        return [(None, None), *bins, *levels]

    def place(self, value: pl.Expr) -> pl.Expr:
        """Return each value's place."""
        if self.starts:
            starts = pl.lit(pl.Series(self.starts, dtype=pl.Float64))
            found = starts.search_sorted(value, "right").cast(pl.Int64)
            return pl.when(value.is_not_null()).then(found).otherwise(0)
        places = {level: place for place, level in enumerate(self.levels, 1)}
        return value.replace_strict(places, default=0, return_dtype=pl.Int64)

    @classmethod
    def of(cls, feature: str, keys: Sequence[Key]) -> Self:
        """Rebuild an axis from the keys of its cells."""
        starts, levels = (sorted(set(part) - {None}) for part in zip(*keys, strict=True))
        return cls(feature, tuple(starts), tuple(levels))


@dataclass(frozen=True)
class PairTerm(Term):
    """A constant for each cell of a grid over two features, on top of what each adds alone."""

    kind = "pair"

    first: Axis
    second: Axis
    cells: tuple[tuple[float, ...], ...]
    """A row for each place of the first axis, and in it a constant for each of the second."""
    importance: float
    missing_importance: float = 0.0

    @property
    def missing(self) -> float:  # type: ignore[override]
        """Return what it adds when both features are missing."""
        return self.cells[0][0]

    @property
    def features(self) -> Mapping[str, FeatureType]:
        """Return its two features."""
        axes = self.first, self.second
        return {axis.feature: "number" if axis.starts else "category" for axis in axes}

    @property
    def parameters(self) -> int:
        """Count the product of what its features count for alone."""
        return prod(max(len(axis.levels) - 1, 1) for axis in (self.first, self.second))

    @property
    def known_levels(self) -> Mapping[str, Sequence[str]]:
        """Return the levels that have cells of their own."""
        return {axis.feature: axis.levels for axis in (self.first, self.second) if not axis.starts}

    def contribution(self, values: Mapping[str, pl.Expr]) -> pl.Expr:
        """Look each record's cell up."""
        row, column = (axis.place(values[axis.feature]) for axis in (self.first, self.second))
        constants = [constant for each in self.cells for constant in each]
        cells = pl.Series([None, *constants[1:]], dtype=pl.Float64)
        return pl.lit(cells).gather(row * len(self.cells[0]) + column)

    def scaled(self, factor: float) -> Self:
        """Multiply every constant by the factor."""
        return replace(self, cells=tuple(tuple(factor * c for c in row) for row in self.cells))

    def rows(self) -> Iterator[TermRow]:
        """Yield the `missing` row, and a `cell` row for each other cell."""
        keys = product(self.first.keys, self.second.keys)
        constants = (constant for row in self.cells for constant in row)
        for index, ((one, other), constant) in enumerate(zip(keys, constants, strict=True)):
            row = TermRow("cell" if index else "missing", constant, start=one[0], level=one[1])
            yield row._replace(second_start=other[0], second_level=other[1])

    @classmethod
    def from_rows(cls, features: Sequence[str], pieces: Sequence[Any], missing: Any) -> Self:
        """Rebuild the term from its rows, of which those of an erased level are gone."""
        constants = {
            ((row.start, row.level), (row.second_start, row.second_level)): row.constant
            for row in (missing, *pieces)
        }
        first, second = map(Axis.of, features, zip(*constants, strict=True))
        cells = tuple(tuple(constants[one, other] for other in second.keys) for one in first.keys)
        return cls(first, second, cells, missing.importance, missing.missing_importance)
