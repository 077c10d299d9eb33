"""The kinds of term. Each has a module here, a file in `sql/terms` and a place in `KINDS`."""

from riskward.types.scorecard import Term
from riskward.types.terms.category import CategoryTerm
from riskward.types.terms.number import NumberTerm
from riskward.types.terms.pair import PairTerm

KINDS: dict[str, type[Term]] = {term.kind: term for term in (NumberTerm, CategoryTerm, PairTerm)}
