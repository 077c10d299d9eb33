"""A scorecard while it is being fitted: terms by column, on the encoded matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import copysign, sqrt
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats, Indices
from riskward.models.scorecard.grid import Grid, grid_logits
from riskward.types.scorecard import Bounds


@dataclass(frozen=True)
class Curve:
    """A number's term: a quadratic in `value - centre` from each start to the next."""

    starts: Floats
    """They rise, from -inf."""
    coefficients: Floats
    """Each piece has a row: its constant, slope and curve."""
    centre: float
    missing: float

    @classmethod
    def quadratic(
        cls, coefficients: Floats | Sequence[float], centre: float, missing: float = 0.0
    ) -> Self:
        """Return a curve with one piece for all values."""
        return cls(np.array([-np.inf]), np.array([coefficients], dtype=float), centre, missing)

    @classmethod
    def limited(cls, coefficients: Floats, centre: float, limit: float) -> Self:
        """Return a quadratic that stays level wherever it would pass the limit, either way."""
        if limit == np.inf:
            return cls.quadratic(coefficients, centre)
        constant, slope, curve = coefficients
        roots = {root for side in (-limit, limit) for root in _roots(constant + side, slope, curve)}
        crossings = np.array(sorted(roots))
        half_width = 2 * np.abs(crossings).max(initial=0) + 1
        edges = np.concatenate([[-half_width], crossings, [half_width]])
        middles = np.polyval(coefficients[::-1], (edges[:-1] + edges[1:]) / 2)[:, None]
        pieces = np.where(abs(middles) > limit, np.sign(middles) * [limit, 0, 0], coefficients)
        return cls(np.append(-np.inf, crossings + centre), pieces, centre, 0.0)

    @classmethod
    def through(cls, knots: Floats, contributions: Floats, missing: float) -> Self:
        """Return the curve that joins the points with straight lines and is level beyond them."""
        centre = float(knots[len(knots) // 2])
        coefficients = np.zeros((len(knots) + 1, 3))
        coefficients[1:-1, 1] = np.diff(contributions) / np.diff(knots)
        coefficients[1:, 0] = contributions - coefficients[1:, 1] * (knots - centre)
        coefficients[0, 0] = contributions[0]
        return cls(np.append(-np.inf, knots), coefficients, centre, missing)

    def __call__(self, values: Floats) -> Floats:
        constant, slope, curve = self._pieces_at(values).T
        distance = values - self.centre
        contributions: Floats = constant + distance * (slope + distance * curve)
        contributions[np.isnan(values)] = self.missing
        return contributions

    def _pieces_at(self, values: Floats) -> Floats:
        if len(self.starts) == 1:
            return self.coefficients
        # With so few pieces, comparing with every start is ten times faster than a search.
        pieces: Indices = (values >= self.starts[1:, None]).sum(axis=0, dtype=np.uint8)
        return self.coefficients.take(pieces, axis=0)

    def scaled(self, factor: float, shift: float = 0.0) -> Self:
        """Return this term times the factor, plus the shift."""
        coefficients = self.coefficients * factor + [shift, 0, 0]
        return replace(self, coefficients=coefficients, missing=self.missing * factor + shift)

    def about(self, centre: float) -> Self:
        """Return the same function, written around another centre."""
        step = centre - self.centre
        moved = self.coefficients @ [[1, 0, 0], [step, 1, 0], [step**2, 2 * step, 1]]
        return replace(self, coefficients=moved, centre=centre)

    def within(self, bounds: Bounds) -> Self:
        """Return the curve that is the same between the bounds, and level beyond them."""
        inner = self.starts[(self.starts > bounds.lower) & (self.starts < bounds.upper)]
        starts = np.array(sorted({-np.inf, bounds.lower, *inner, bounds.upper}))
        coefficients = np.zeros((len(starts), 3))
        coefficients[1:-1] = self._pieces_at(starts[1:-1])
        coefficients[[0, -1], 0] = self(np.array(bounds))
        return replace(self, starts=starts, coefficients=coefficients)


@dataclass(frozen=True)
class Lookup:
    """A category's term, with a contribution for each level."""

    contributions: Floats
    missing: float

    def __call__(self, values: Floats) -> Floats:
        levels = np.where(np.isnan(values), -1, values).astype(np.intp)
        return np.append(self.contributions, self.missing)[levels]

    def scaled(self, factor: float, shift: float = 0.0) -> Self:
        """Return this term times the factor, plus the shift."""
        return type(self)(self.contributions * factor + shift, self.missing * factor + shift)


@dataclass(frozen=True)
class Additive:
    """A model whose logit is an intercept plus one term for each column that it uses, and grids."""

    intercept: float
    terms: Mapping[int, Curve | Lookup]
    grids: tuple[Grid, ...] = ()

    def logits(self, values: Floats) -> Floats:
        """Return the logit of each row."""
        logits = np.full(len(values), self.intercept)
        for column, term in self.terms.items():
            logits += term(values[:, column])
        return logits + grid_logits(self.grids, values) if self.grids else logits

    def scaled(self, factor: float) -> Self:
        """Return the model with every logit multiplied by the factor."""
        terms = {column: term.scaled(factor) for column, term in self.terms.items()}
        grids = tuple(grid.scaled(factor) for grid in self.grids)
        return type(self)(self.intercept * factor, terms, grids)

    def shifted(self, shift: float) -> Self:
        """Return the model with the shift added to every logit."""
        return replace(self, intercept=self.intercept + shift)

    def renumbered(self, columns: Sequence[int]) -> Self:
        """Return the model for a wider matrix, of which it was fitted on these columns."""
        terms = {columns[index]: term for index, term in self.terms.items()}
        return replace(self, terms=terms, grids=tuple(g.renumbered(columns) for g in self.grids))

    def within(self, ranges: Mapping[int, Bounds]) -> Self:
        """Return the model with each number's term level beyond its range."""
        terms = {
            column: term.within(ranges[column]) if isinstance(term, Curve) else term
            for column, term in self.terms.items()
        }
        return replace(self, terms=terms)


def _roots(constant: float, slope: float, curve: float) -> list[float]:
    """Return a quadratic's real roots, in the form that stays precise when it is nearly a line."""
    discriminant = slope**2 - 4 * curve * constant
    if discriminant < 0:
        return []
    half = -(slope + copysign(sqrt(discriminant), slope)) / 2
    return [above / below for above, below in ((half, curve), (constant, half)) if below]
