"""95% intervals that do not mistake the repeats of a cross-validation for new records.

Folds share most of their training records and repeats reuse all of them, so the variance of a
mean over folds does not fall as 1 / folds. Nadeau and Bengio (2003) add the ratio of test to
training records to that factor. A single split has no such term.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite, nan, sqrt
from typing import Self

import numpy as np
from scipy.special import stdtrit

from riskward.models.sample import Floats
from riskward.models.wilson import wilson
from riskward.records.figures import Estimate

UPPER_TAIL = 0.975


@dataclass(frozen=True)
class Replicates:
    """A figure, and what each block of test records says that it is."""

    value: float
    blocks: Floats
    overlap: float
    """Test over training records when the blocks are folds; 0 when one model scored them all."""
    unseen: float = 0.0
    """Variance that the blocks cannot show, such as that of the prevalence, which they share."""

    @classmethod
    def mean(cls, parts: Sequence[Self]) -> Self:
        """Over folds or repeats."""
        value = float(np.mean([part.value for part in parts]))
        return replace(
            parts[0], value=value, blocks=np.concatenate([part.blocks for part in parts])
        )

    def __sub__(self, other: Self) -> Self:
        """The paired difference between two methods that were tested on the same blocks."""
        return type(self)(self.value - other.value, self.blocks - other.blocks, self.overlap)

    def estimate(self, *, least: float = -np.inf, trials: float | None = None) -> Estimate:
        """Give `trials` for a share: the most independent trials that it can be worth."""
        count = len(self.blocks)
        variance = float(self.blocks.var(ddof=1)) * (1 / count + self.overlap) + self.unseen
        margin = float(stdtrit(count - 1, UPPER_TAIL)) * sqrt(variance)
        if trials and isfinite(self.value):
            return wilson(self.value, trials, margin if isfinite(margin) else 0)
        if not isfinite(margin):
            return Estimate(self.value, nan, nan)
        return Estimate(self.value, max(self.value - margin, least), self.value + margin)


def pseudo_values(whole: float, without: Floats) -> Floats:
    """Each block's jackknife value, from the figure with all the blocks and without each.

    For a mean this is the block's own mean. Unlike a figure taken in the block itself, it is
    still defined and steady for a slope or a PPV when the block holds a dozen records.
    """
    return len(without) * whole - (len(without) - 1) * without
