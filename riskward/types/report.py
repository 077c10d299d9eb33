"""All that a night's report shows. It holds counts and estimates, and never a record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from riskward.types.alert import Alert
from riskward.types.earlier import HistoryFeature
from riskward.types.evidence import Evidence
from riskward.types.figures import (
    Balance,
    Baseline,
    Calibration,
    Estimate,
    FeatureDrift,
    Quality,
    Subgroup,
    TierMonth,
    TierMove,
)
from riskward.types.follow_up import FollowUp
from riskward.types.shapes import Shape

Status = Literal["ok", "watch", "action", "failed"]


@dataclass(frozen=True)
class ModelCard:
    """The model in service."""

    model_id: int
    method: str
    trained_on: date
    change: str
    """How it differs from the model before: `first`, `intercept`, `slope` or `refit`."""
    records: int
    positives: int
    prevalence: float
    months: tuple[date, date] | None
    """Of the first and the last checkup that it learned from."""
    auc: Estimate
    log_loss: float
    brier: float
    medium_cut: float
    high_cut: float
    members: Mapping[str, float]
    importances: Mapping[str, float]
    left_out: Mapping[str, str]
    clipped_to: tuple[float, float]
    """The quantiles. The bounds themselves are close to single records' values."""
    tier_policy: str
    is_imported: bool = False
    """Whether its terms, and so its data and validation, are another centre's."""


@dataclass(frozen=True)
class Testing:
    """Who is tested, of the checkups that are no longer waiting for a result."""

    tested: int
    untested: int
    differences: Mapping[str, str] | None
    """The features in which the untested differ, most first, and how. None until compared."""
    is_audited: bool
    """Whether the tiers have lately decided who is tested."""


@dataclass(frozen=True)
class OutcomeReport:
    """The figures of one outcome."""

    name: str
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    eligible: str | None
    actions: Mapping[str, str]
    """By tier, where the site has words of its own."""
    model: ModelCard | None
    to_test: Mapping[str, int]
    """By tier, with the audit sample apart under `audit`, as the worklist's actions have it."""
    unscored: Mapping[str, int]
    """By reason."""
    new_records: int
    new_results: int
    totals: Mapping[str, int]
    """All records, by the state of their result: positive, negative, pending or untested."""
    calibration: tuple[Calibration, ...]
    balance: tuple[Balance, ...]
    tier_months: tuple[TierMonth, ...]
    moves: tuple[TierMove, ...]
    subgroups: tuple[Subgroup, ...]
    testing: Testing | None = None
    follow_up: FollowUp | None = None
    within_days: int | None = None
    """For an outcome in the future."""
    baselines: tuple[Baseline, ...] = ()
    quality: Quality | None = None
    features: tuple[FeatureDrift, ...] = ()
    """Worst first."""
    shapes: tuple[Shape, ...] = ()
    may_be_chance: bool = False
    """Whether `store.unusable` finds that the list may be no better than chance."""

    @property
    def waiting(self) -> Literal["listed", "unscored", "nobody"]:
        """Tell who waits for a test. An empty list may lack people who have no score yet."""
        if any(self.to_test.values()):
            return "listed"
        is_lacking = any(reason.startswith(("waiting", "held")) for reason in self.unscored)
        return "unscored" if is_lacking else "nobody"

    @property
    def is_estimated(self) -> bool:
        """Tell whether the tested are weighted, so that the figures stand for everyone."""
        return bool(self.testing and (self.testing.is_audited or self.testing.differences))

    def has_first_model(self, night: date) -> bool:
        """Tell whether this night trained the outcome's first model."""
        return bool(self.model and self.model.change == "first" and self.model.trained_on == night)


@dataclass(frozen=True)
class ReportedAlert:
    """An alert with the night on which it was raised."""

    alert: Alert
    raised_on: date
    alert_id: int | None = None
    """None for what the report itself finds."""
    evidence: Evidence | None = None
    also_corrected: tuple[str, ...] = ()
    """The outcomes, other than the alert's own, whose models have been corrected for it."""


@dataclass(frozen=True)
class DataIssue:
    """The number of cells in one column that have one problem."""

    column_name: str | None
    problem: str
    cells: int


@dataclass(frozen=True)
class NightReport:
    """The figures of a whole night."""

    site: str
    night: date
    previous_night: date | None
    new_files: int
    alerts: tuple[ReportedAlert, ...]
    issues: tuple[DataIssue, ...]
    outcomes: tuple[OutcomeReport, ...]
    labels: Mapping[str, str] = field(default_factory=dict)
    """What people call each column."""
    units: Mapping[str, str] = field(default_factory=dict)
    history: Mapping[str, HistoryFeature] = field(default_factory=dict)
