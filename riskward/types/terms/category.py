"""The term of a category. Its SQL is in `sql/terms/category.sql`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl

from riskward.types.scorecard import FeatureType, Term, TermRow


@dataclass(frozen=True)
class CategoryTerm(Term):
    """A constant for each level of one category. `typical` is the commonest level in training."""

    kind = "category"

    feature: str
    levels: Mapping[str, float]
    missing: float
    typical: str
    importance: float
    missing_importance: float = 0.0

    @property
    def features(self) -> Mapping[str, FeatureType]:
        """Return its one feature."""
        return {self.feature: "category"}

    @property
    def parameters(self) -> int:
        """Count one parameter for each level beyond the first."""
        return max(len(self.levels) - 1, 1)

    @property
    def known_levels(self) -> Mapping[str, Sequence[str]]:
        """Return the levels of its one feature."""
        return {self.feature: list(self.levels)}

    def contribution(self, values: Mapping[str, pl.Expr]) -> pl.Expr:
        """Look each level up. A new level counts as missing."""
        value = values[self.feature]
        return value.replace_strict(self.levels, default=None, return_dtype=pl.Float64)

    def scaled(self, factor: float) -> Self:
        """Multiply every constant by the factor."""
        levels = {level: factor * constant for level, constant in self.levels.items()}
        return replace(self, levels=levels, missing=factor * self.missing)

    def rows(self) -> Iterator[TermRow]:
        """Yield a `level` row for each level, and the `missing` row."""
        for level, constant in self.levels.items():
            yield TermRow("level", constant, level=level, typical_level=self.typical)
        yield TermRow("missing", self.missing, typical_level=self.typical)

    @classmethod
    def from_rows(cls, features: Sequence[str], pieces: Sequence[Any], missing: Any) -> Self:
        """Rebuild the term from its rows."""
        levels = {row.level: row.constant for row in pieces}
        importances = missing.importance, missing.missing_importance
        return cls(features[0], levels, missing.constant, missing.typical_level, *importances)
