"""From a fitted model to the scorecard that is stored."""

from dataclasses import replace

import numpy as np

from riskward.models.additive import Additive, Curve, Lookup
from riskward.models.encoding import Encoding
from riskward.models.sample import Floats, in_order
from riskward.records.scorecard import CategoryTerm, NumberTerm, Piece, Scorecard, Term

NO_EFFECT = 1e-12
"""A term that moves the logit by less than this is rounding error."""


def to_scorecard(
    model: Additive, records: Floats, weights: Floats, encoding: Encoding
) -> Scorecard:
    """The same logits, with each term 0 at the records' typical value; most important first.

    A term's importance is how far, on average, it moves a record's logit from the mean.
    """
    intercept = model.intercept
    terms: list[Term] = []
    for column, term in model.terms.items():
        values = records[:, column]
        if np.isnan(values).all():
            intercept += term.missing
            continue
        typical = _typical(values, weights, is_level=isinstance(term, Lookup))
        height = float(term(np.array([typical]))[0])
        intercept += height
        importance = _mean_deviation(term(values), weights)
        if importance > NO_EFFECT:
            centred = term.scaled(1, shift=-height)
            terms.append(_stored(centred, typical, importance, column, encoding))
    total = sum(term.importance for term in terms)
    terms = [replace(term, importance=term.importance / total) for term in terms]
    return Scorecard(intercept, tuple(sorted(terms, key=lambda term: -term.importance)))


def _typical(values: Floats, weights: Floats, is_level: bool) -> float:
    """The commonest level, or the median: either way a value that some record has."""
    filled = ~np.isnan(values)
    if is_level:
        return float(np.bincount(values[filled].astype(np.intp), weights[filled]).argmax())
    if np.ptp(weights):
        known = values[filled]
        return float(np.quantile(known, 0.5, method="inverted_cdf", weights=weights[filled]))
    ordered = in_order(values)
    return float(ordered[(len(ordered) - 1) // 2])


def _mean_deviation(heights: Floats, weights: Floats) -> float:
    shares = weights / weights.sum()
    return float(np.abs(heights - heights @ shares) @ shares)


def _stored(
    term: Curve | Lookup, typical: float, importance: float, column: int, encoding: Encoding
) -> Term:
    name, missing = encoding.names[column], float(term.missing)
    if isinstance(term, Lookup):
        levels = encoding.categories[column]
        heights = dict(zip(levels, term.heights.tolist(), strict=True))
        return CategoryTerm(name, heights, missing, levels[int(typical)], importance)
    rows = np.column_stack([term.starts, term.about(typical).coefficients])
    pieces = tuple(Piece(*row) for row in rows.tolist())
    return NumberTerm(name, pieces, missing, typical, importance)
