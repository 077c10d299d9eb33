"""The records of a site's branches, and a reading that has shifted in one of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from riskward.types.monitoring import Checkups

SAMPLED_IN_A_BRANCH = 400
"""A month. That places a feature's mean within 0.1 standard deviations."""


class BranchShift(NamedTuple):
    """From its onset on, a branch reads `factor * value + amount` for a feature."""

    branch: str
    feature: str
    onset: int
    factor: float = 1.0
    amount: float = 0.0
    logit_change: float = 0.0
    """What the branch's logits need added for it."""


@dataclass(frozen=True)
class Branches:
    """A sample of each branch's records."""

    checkups: Checkups
    names: pl.Series
    """Each record's branch, or null if it has none that is watched."""
    shares: Mapping[str, float]
    """Each watched branch's share of the site's latest records."""
    feature: str | None
    """The branch's column, if a model may use it. Otherwise no model can correct one branch."""
    read_history: Callable[[pl.Series, Sequence[BranchShift]], pl.DataFrame] | None = None
    """Gives the sample's history features for some record ids, with some shifts undone."""

    def __getitem__(self, rows: NDArray[np.intp]) -> "Branches":
        """Return the sample with only these records."""
        days, features, ids = self.checkups
        checkups = Checkups(days[rows], features[rows], None if ids is None else ids[rows])
        return replace(self, checkups=checkups, names=self.names[rows])

    def among(self, *branches: str) -> NDArray[np.bool_]:
        """Tell for each record whether it is of one of these branches."""
        return self.names.is_in(branches).fill_null(False).to_numpy()

    def part(self, rows: NDArray[np.bool_], features: Sequence[str] | None = None) -> Checkups:
        """Return some of the records, with these features or with all."""
        frame = self.checkups.features
        chosen = frame if features is None else pl.DataFrame([frame[name] for name in features])
        return Checkups(self.checkups.days[rows], chosen.filter(rows))
