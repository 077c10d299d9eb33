"""The rows of the monitoring views that a report shows. None is a figure unknown or hidden."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from riskward.types.scorecard import Tier

CHANCE = 0.5
"""The AUC of a ranking that knows nothing."""


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Band:
    """The results of neighbouring risks: a bin of the calibration curve, or a tier."""

    share: float
    results: int
    positives: int
    mean_risk: float
    rate: Estimate
    tiers: tuple[Tier, ...] = ()


@dataclass(frozen=True)
class Calibration:
    """How the risks of one period compare with its results."""

    period: date
    results: int
    positives: int
    observed_expected: Estimate | None
    slope: Estimate | None
    auc: Estimate | None


@dataclass(frozen=True)
class CapacityStep:
    """What testing everyone at or above a risk would find. The counts are cumulative."""

    threshold: float
    results: int
    positives: int
    share_tested: float
    share_found: Estimate
    net_benefit: Estimate
    net_benefit_all: float


@dataclass(frozen=True)
class Subgroup:
    """The results of the people with one level of one column."""

    subgroup: str
    level: str
    records: int
    results: int
    positives: int
    share_high: float | None
    observed_expected: Estimate | None
    sensitivity: Estimate | None


@dataclass(frozen=True)
class Quality:
    """How good the risks are of late, on records that the model had not seen."""

    basis: Literal["results", "cross-validation"]
    overall: Calibration
    mean_risk: float
    observed_rate: float
    curve: tuple[Band, ...]
    """Like the tiers, from the lowest risk up."""
    tiers: tuple[Band, ...]
    capacity: tuple[CapacityStep, ...]
    """From the highest threshold down."""


@dataclass(frozen=True)
class Baseline:
    """What the high tier's tests found, and what as many would have found by another rule."""

    baseline: str
    kind: Literal["rule", "oldest", "chance"]
    tests: float
    cases_found: float
    baseline_cases_found: float
    difference: Estimate
    missing_share: float

    @property
    def finding(self) -> Literal["better", "worse", "alike"]:
        """Return how the high tier compares with it, beyond chance."""
        gap = self.difference
        return "better" if gap.lower > 0 else "worse" if gap.upper < 0 else "alike"


@dataclass(frozen=True)
class Balance:
    """The records of one month, by what is known of their result."""

    period: date
    positives: int
    negatives: int
    pending: int
    untested: int
    prevalence: Estimate | None


@dataclass(frozen=True)
class TierMonth:
    """The size of each tier in one month."""

    period: date
    high: int
    medium: int
    low: int


@dataclass(frozen=True)
class TierMove:
    """The records that moved from one tier to another."""

    from_tier: Tier
    to_tier: Tier
    records: int


@dataclass(frozen=True)
class FeatureMonth:
    """One feature in one month, against its usual values."""

    period: date
    records: int
    missing_share: float | None
    shift: Estimate | None
    """In standard deviations; for a category, the largest change in a level's share."""


@dataclass(frozen=True)
class FeatureDrift:
    """One feature over the months to chart."""

    feature: str
    kind: Literal["number", "category"]
    importance: float
    drifted: bool
    months: tuple[FeatureMonth, ...]
