"""The one form of every model in service: an intercept plus one term per feature, as logits."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

Tier = Literal["low", "medium", "high"]

MIN_COVERAGE_FOR_LOW = 0.5
"""With less of the model's evidence than this, nobody is told that their risk is low."""


class Piece(NamedTuple):
    """`constant + slope * d + curve * d**2`, where `d` is the value less the term's typical one.

    It holds from `start`, inclusive, to the next piece's start. The first starts at -inf.
    """

    start: float
    constant: float
    slope: float
    curve: float


@dataclass(frozen=True)
class NumberTerm:
    """A number's term: what it adds to the logit, counted from the average record."""

    feature: str
    pieces: tuple[Piece, ...]
    missing: float
    typical: float
    """The training records' median."""
    importance: float
    missing_importance: float = 0.0
    """The part of the importance that comes from whether the value is missing."""


@dataclass(frozen=True)
class CategoryTerm:
    """A category's term: what it adds, counted from the average record. A new level is missing."""

    feature: str
    levels: Mapping[str, float]
    missing: float
    typical: str
    """The training records' commonest level."""
    importance: float
    missing_importance: float = 0.0
    """The part of the importance that comes from whether the value is missing."""


Term = NumberTerm | CategoryTerm


@dataclass(frozen=True)
class Scorecard:
    """The intercept is the training records' mean logit. The terms' importances sum to 1."""

    intercept: float
    terms: tuple[Term, ...]


class Bounds(NamedTuple):
    """The range that a feature is clipped to."""

    lower: float
    upper: float


class Cuts(NamedTuple):
    """The risks at which the `medium` and the `high` tier start."""

    medium: float
    high: float
