"""The one form of every model in service: an intercept plus a sum of terms, as logits.

The kinds of term are in `types/terms`. Quick commands import this module, so polars stays out.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

if TYPE_CHECKING:
    import polars as pl

Tier = Literal["low", "medium", "high"]
FeatureType = Literal["number", "category"]

MIN_COVERAGE_FOR_LOW = 0.5
"""With less of the model's evidence than this, nobody is told that their risk is low."""


class TermRow(NamedTuple):
    """A row of `model_terms`. The last four columns are filled in when the term is stored."""

    piece: str
    constant: float = 0.0
    slope: float = 0.0
    curve: float = 0.0
    start: float | None = None
    level: str | None = None
    second_start: float | None = None
    second_level: str | None = None
    typical: float | None = None
    typical_level: str | None = None
    feature: str | None = None
    kind: str | None = None
    importance: float | None = None
    missing_importance: float | None = None


class Term(ABC):
    """What one or more features add to the logit, counted from the average record."""

    kind: ClassVar[str]
    """Its name in `model_terms`, and that of its file in `sql/terms`."""
    missing: float
    """What it adds when the record has no value for it."""
    importance: float
    missing_importance: float
    """The part of the importance that comes from whether the value is missing."""

    @property
    @abstractmethod
    def features(self) -> Mapping[str, FeatureType]:
        """Return the features that it reads, each with the type that it must have."""

    @property
    def name(self) -> str:
        """Return what the term is called in `model_terms`, in reasons and in reports."""
        return " \N{MULTIPLICATION SIGN} ".join(self.features)

    @property
    def parameters(self) -> int:
        """Return how many parameters it counts for when the sample size is checked."""
        return 1

    @property
    def known_levels(self) -> Mapping[str, Sequence[str]]:
        """Return the levels that it was trained on. A kind that reads a category must give them."""
        return {}

    @abstractmethod
    def contribution(self, values: Mapping[str, "pl.Expr"]) -> "pl.Expr":
        """Return what it adds, given each feature's clipped value. Null stands for `missing`."""

    @abstractmethod
    def scaled(self, factor: float) -> Self:
        """Return the term with all that it adds multiplied by the factor."""

    @abstractmethod
    def rows(self) -> Iterator[TermRow]:
        """Yield its rows of `model_terms`. One of them is the piece `missing`."""

    @classmethod
    @abstractmethod
    def from_rows(cls, features: Sequence[str], pieces: Sequence[Any], missing: Any) -> Self:
        """Rebuild a term from its stored `TermRow`s, whose pieces are sorted by start and level."""


@dataclass(frozen=True)
class Scorecard:
    """A model whose intercept is the training records' mean logit. Its importances sum to 1."""

    intercept: float
    terms: tuple[Term, ...]
    """The most important comes first."""
    history: frozenset[str] = frozenset()
    """Those of its features that come from earlier checkups."""

    @property
    def features(self) -> dict[str, FeatureType]:
        """Return the features that any term reads, each with its type, in the terms' order."""
        return {name: type_ for term in self.terms for name, type_ in term.features.items()}

    @property
    def importances(self) -> dict[str, float]:
        """Return each feature's importance. The features of one term have equal shares of it."""
        importances = dict.fromkeys(self.features, 0.0)
        for term in self.terms:
            for feature in term.features:
                importances[feature] += term.importance / len(term.features)
        return importances

    @property
    def known_levels(self) -> dict[str, Sequence[str]]:
        """Return the levels that the model was trained on, for each category that it reads."""
        known: dict[str, list[str]] = {}
        for term in self.terms:
            for name, levels in term.known_levels.items():
                known[name] = list(dict.fromkeys([*known.get(name, ()), *levels]))
        return dict(known)

    @property
    def coverages(self) -> list[float]:
        """Return what each term adds to a record's coverage, if the record has a value for it.

        A pair has a value when either feature has. So its importance is counted with each
        feature's own term, and a record that lacks one of the two lacks that half.
        """
        own = {term.name: at for at, term in enumerate(self.terms) if len(term.features) == 1}
        coverages = [0.0] * len(self.terms)
        for at, term in enumerate(self.terms):
            for feature in term.features:
                coverages[own.get(feature, at)] += term.importance / len(term.features)
        return coverages

    @property
    def coverages_today(self) -> list[float]:
        """Return the same as shares of the checkup's own values. It is empty without history.

        A record's coverage is the larger of the two, since a first checkup lacks nothing.
        """
        pairs = zip(self.terms, self.coverages, strict=True)
        own = [0.0 if self.history & term.features.keys() else each for term, each in pairs]
        return [each / sum(own) for each in own] if self.history and sum(own) else []

    def rescaled(self, intercept: float, slope: float) -> Self:
        """Return the scorecard whose logits are `intercept + slope * logit`."""
        terms = tuple(term.scaled(slope) for term in self.terms)
        return type(self)(intercept + slope * self.intercept, terms, self.history)


class Bounds(NamedTuple):
    """The range that a feature is clipped to."""

    lower: float
    upper: float


class Cuts(NamedTuple):
    """The risks at which the `medium` and the `high` tier start."""

    medium: float
    high: float
