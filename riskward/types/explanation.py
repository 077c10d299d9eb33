"""Why a record has its risk."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class Contribution(NamedTuple):
    feature: str
    value: str | None
    typical: str
    logit: float


@dataclass(frozen=True)
class Explanation:
    """The baseline and the contributions add up to the logit of the risk."""

    outcome: str
    risk: float
    tier: str
    model_id: int
    scored_on: date
    coverage: float
    baseline: float
    contributions: Sequence[Contribution]
    """Strongest first."""
