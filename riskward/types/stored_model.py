"""A stored model, as a person reads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class StoredModel:
    """A row of `models`."""

    model_id: int
    outcome: str
    trained_on: date
    method: str
    change: str
    base_model_id: int
    in_service: bool
    promoted: bool
    held: bool
    reason: str
    records: int
    positives: int
    auc: float
    auc_lower: float
    auc_upper: float
    log_loss: float
    brier: float
    medium_cut: float
    high_cut: float
    members: Mapping[str, float]
    selected: Sequence[str]
    left_out: Mapping[str, str]
    applies_from: date | None
    earlier_model_id: int | None
    tested_share: float
    untested_differ: Mapping[str, str]
    scores_earlier_checkups: bool
    """Whether another model leaves to it the checkups from before a reading shifted."""
    importances: Mapping[str, float]
    """The importance of each term, largest first."""

    @property
    def status(self) -> str:
        """Return where the model stands, in the words of `riskward models list`."""
        if self.in_service:
            return "in service, held" if self.held else "in service"
        if self.scores_earlier_checkups and not self.promoted:
            return "for earlier checkups"
        return "retired" if self.promoted else "rejected" if self.change == "keep" else "offered"
