"""What an external validation finds. NaN is a figure that the records leave undefined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from riskward.types.figures import Estimate
from riskward.types.publication import Group
from riskward.types.scorecard import Cuts
from riskward.types.study import MethodResult


class NetBenefit(NamedTuple):
    """The net positives found for each record, by testing from a risk on or by testing everyone."""

    threshold: float
    net_benefit: Estimate
    testing_everyone: float


@dataclass(frozen=True)
class ExternalValidation:
    """A model's performance on records that had no part in making it."""

    outcome: str
    files: Sequence[str]
    people: int
    overall: Group
    performance: MethodResult
    """Its decisions are those of testing the high tier."""
    auc_at_origin: Estimate
    cuts: Cuts
    tiers: Sequence[Group]
    subgroups: Sequence[Group]
    net_benefits: Sequence[NetBenefit]
    absent: Mapping[str, float]
    """The importance of each of the model's features that the records lack."""
    left_out: Mapping[str, int]
    """How many records took no part, for each reason."""
    predictions: pl.DataFrame
    """Its columns are record_id, label, risk and tier."""

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        """Return `auc` and the other figures, each with its 95% interval."""
        return self.performance.metrics
