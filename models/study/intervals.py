"""95% intervals that do not mistake the repeats of a cross-validation for new records.

Folds share most of their training records and repeats reuse all of them, so the variance of a
mean over folds does not fall as 1 / folds. Nadeau and Bengio (2003) add the ratio of test to
training records to that factor. A single split has no such term.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, isfinite, nan, sqrt
from typing import Self

import numpy as np
from scipy.special import stdtrit

from riskward.models.data.sample import Floats
from riskward.models.metrics.wilson import wilson
from riskward.models.training.validation import SHARED_RECORDS
from riskward.types.figures import Estimate

UPPER_TAIL = 0.975
BINOMIAL_WEIGHT = 6
"""How many folds a share's binomial variance counts for."""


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
        """Average the replicates of several folds or repeats."""
        value = float(np.mean([part.value for part in parts]))
        return replace(
            parts[0], value=value, blocks=np.concatenate([part.blocks for part in parts])
        )

    def __sub__(self, other: Self) -> Self:
        """Return the paired difference between two methods that were tested on the same blocks."""
        return type(self)(self.value - other.value, self.blocks - other.blocks, self.overlap)

    def estimate(self, least: float = -inf, most: float = inf) -> Estimate:
        """Return Student's interval, within the range that the figure can have."""
        margin = self._margin(self._variance(), len(self.blocks) - 1)
        if not isfinite(margin):
            return Estimate(self.value, nan, nan)
        return Estimate(self.value, max(self.value - margin, least), min(self.value + margin, most))

    def share(self, trials: float) -> Estimate:
        """Return Wilson's interval for a share that is worth at most so many independent trials.

        A few folds say little about their scatter, so the binomial variance is pooled with it.
        """
        if not (trials and isfinite(self.value)):
            return Estimate(self.value, nan, nan)
        binomial = self.value * (1 - self.value) / trials * (SHARED_RECORDS if self.overlap else 1)
        seen, freedom = self._variance(), len(self.blocks) - 1
        pooled = np.average(
            [seen if isfinite(seen) else binomial, binomial], weights=[freedom, BINOMIAL_WEIGHT]
        )
        return wilson(self.value, trials, self._margin(float(pooled), freedom + BINOMIAL_WEIGHT))

    def _variance(self) -> float:
        return float(self.blocks.var(ddof=1)) * (1 / len(self.blocks) + self.overlap)

    def _margin(self, variance: float, freedom: int) -> float:
        return float(stdtrit(freedom, UPPER_TAIL)) * sqrt(max(variance, 0) + self.unseen)


def pseudo_values(whole: float, without: Floats) -> Floats:
    """Return each block's jackknife value, from the figure with all the blocks and without each.

    For a mean this is the block's own mean. Unlike a figure taken in the block itself, it is
    still defined and steady for a slope or a PPV when the block holds a dozen records.
    """
    return len(without) * whole - (len(without) - 1) * without
