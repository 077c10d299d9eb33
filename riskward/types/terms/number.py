"""The term of a number. Its SQL is in `sql/terms/number.sql`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import polars as pl

from riskward.types.scorecard import FeatureType, Term, TermRow


class Piece(NamedTuple):
    """A quadratic, `constant + slope * d + curve * d**2`, in `d`: the value less the typical one.

    It holds from `start`, inclusive, to the next piece's start. The first starts at -inf.
    """

    start: float
    constant: float
    slope: float
    curve: float


@dataclass(frozen=True)
class NumberTerm(Term):
    """A piecewise quadratic in one number. `typical` is the training records' median."""

    kind = "number"

    feature: str
    pieces: tuple[Piece, ...]
    missing: float
    typical: float
    importance: float
    missing_importance: float = 0.0

    @property
    def features(self) -> Mapping[str, FeatureType]:
        """Return its one feature."""
        return {self.feature: "number"}

    def contribution(self, values: Mapping[str, pl.Expr]) -> pl.Expr:
        """Evaluate the piece that each value falls in."""
        value = values[self.feature]
        starts, constants, slopes, curves = (
            pl.Series(part, dtype=pl.Float64) for part in zip(*self.pieces, strict=True)
        )
        place = pl.lit(starts[1:]).search_sorted(value, "right")

        def own(part: pl.Series) -> pl.Expr:
            return pl.lit(part).gather(place) if len(part) > 1 else pl.lit(part.item())

        distance = value - self.typical
        slope = own(slopes) + distance * own(curves) if (curves != 0).any() else own(slopes)
        return own(constants) + distance * slope

    def scaled(self, factor: float) -> Self:
        """Multiply every coefficient by the factor."""
        pieces = (Piece(start, *(factor * each for each in rest)) for start, *rest in self.pieces)
        return replace(self, pieces=tuple(pieces), missing=factor * self.missing)

    def rows(self) -> Iterator[TermRow]:
        """Yield a `range` row for each piece, and the `missing` row."""
        for piece in self.pieces:
            yield TermRow("range", typical=self.typical, **piece._asdict())
        yield TermRow("missing", self.missing, typical=self.typical)

    @classmethod
    def from_rows(cls, features: Sequence[str], pieces: Sequence[Any], missing: Any) -> Self:
        """Rebuild the term from its rows."""
        ranges = tuple(Piece(row.start, row.constant, row.slope, row.curve) for row in pieces)
        importances = missing.importance, missing.missing_importance
        return cls(features[0], ranges, missing.constant, missing.typical, *importances)
