"""Why a record has its risk."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class Contribution(NamedTuple):
    """What one term adds to a record's logit, with the record's value and the typical one."""

    feature: str
    value: str | None
    typical: str
    logit: float
    label: str
    """What people call the feature."""
    unit: str | None
    features: Sequence[str] | None = None
    """The two features, if the term is a pair."""


@dataclass(frozen=True)
class Explanation:
    """A record's risk for one outcome. The baseline and the contributions add up to its logit."""

    outcome: str
    risk: float
    tier: str
    model_id: int
    scored_on: date
    coverage: float
    baseline: float
    contributions: Sequence[Contribution]
    """The strongest comes first."""
