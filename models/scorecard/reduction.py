"""From a fitted model to the scorecard that is stored."""

from dataclasses import replace

import numpy as np

from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Floats
from riskward.models.scorecard.additive import Additive, Curve, Lookup
from riskward.models.scorecard.grid import Bins, Grid, Places
from riskward.types.scorecard import Scorecard
from riskward.types.terms.category import CategoryTerm
from riskward.types.terms.number import NumberTerm, Piece
from riskward.types.terms.pair import Axis, PairTerm

NO_EFFECT = 1e-12
"""A term that moves the logit by less than this is rounding error."""
MAX_SORTED = 20_000
"""A weighted median needs a sort, so it is taken from no more records than this."""


def to_scorecard(
    model: Additive, records: Floats, weights: Floats, encoding: Encoding
) -> Scorecard:
    """Return the same logits as a scorecard whose terms average 0, the most important first.

    A term's importance is how far, on average, it moves a record's logit from the mean.
    """
    intercept, shares = model.intercept, weights / weights.sum()
    terms: list[NumberTerm | CategoryTerm | PairTerm] = []
    for column, term in model.terms.items():
        values = records[:, column]
        if np.isnan(values).all():
            intercept += term.missing
            continue
        contributions = term(values)
        mean = float(contributions @ shares)
        intercept += mean
        importance = float(np.abs(contributions - mean) @ shares)
        if importance > NO_EFFECT:
            stored = _stored(term.scaled(1, shift=-mean), values, weights, column, encoding)
            # Missing values pull the term one way, and the others pull it as far the other way.
            from_missing = 2 * abs(stored.missing) * float(np.isnan(values) @ shares)
            terms.append(replace(stored, importance=importance, missing_importance=from_missing))
    places = Places(records)
    for grid in model.grids:
        pair, mean = _stored_pair(grid, places, shares, encoding)
        intercept += mean
        terms.append(pair)
    total = sum(term.importance for term in terms) or 1
    terms = [
        replace(t, importance=t.importance / total, missing_importance=t.missing_importance / total)
        for t in terms
    ]
    return Scorecard(intercept, tuple(sorted(terms, key=lambda term: -term.importance)))


def _stored(
    term: Curve | Lookup, values: Floats, weights: Floats, column: int, encoding: Encoding
) -> NumberTerm | CategoryTerm:
    """Return the term in its stored form. Its typical value is one that some record has."""
    name, missing, filled = encoding.names[column], float(term.missing), ~np.isnan(values)
    if isinstance(term, Lookup):
        levels = encoding.categories[column]
        commonest = np.bincount(values[filled].astype(np.intp), weights[filled]).argmax()
        contributions = dict(zip(levels, term.contributions.tolist(), strict=True))
        return CategoryTerm(name, contributions, missing, levels[commonest], 0.0)
    if np.ptp(weights):
        rows = np.flatnonzero(filled)
        rows = rows[:: 1 + len(rows) // MAX_SORTED]
        median = np.quantile(values[rows], 0.5, method="inverted_cdf", weights=weights[rows])
    else:
        median = np.quantile(values[filled], 0.5, method="lower")
    table = np.column_stack([term.starts, term.about(float(median)).coefficients])
    pieces = tuple(Piece(*row) for row in table.tolist())
    return NumberTerm(name, pieces, missing, float(median), 0.0)


def _stored_pair(
    grid: Grid, places: Places, shares: Floats, encoding: Encoding
) -> tuple[PairTerm, float]:
    """Return the grid in its stored form, which averages 0, and the mean that was taken off."""
    by_cell = np.bincount(places.cells(grid), shares, grid.cells.size).reshape(grid.cells.shape)
    mean = float((by_cell * grid.cells).sum())
    cells = grid.cells - mean
    moved = by_cell * np.abs(cells)
    # What a grid does with a missing value rests on the gap and on the other feature alike.
    from_missing = float(moved[0].sum() + moved[:, 0].sum()) / 2
    first, second = (_stored_axis(bins, encoding) for bins in (grid.first, grid.second))
    rows = tuple(map(tuple, cells.tolist()))
    return PairTerm(first, second, rows, float(moved.sum()), from_missing), mean


def _stored_axis(bins: Bins, encoding: Encoding) -> Axis:
    name = encoding.names[bins.column]
    if bins.starts:
        return Axis(name, starts=bins.starts)
    return Axis(name, levels=tuple(encoding.categories[bins.column][at] for at in bins.levels))
