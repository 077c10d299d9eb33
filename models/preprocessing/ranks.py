"""Features as trees take them, so that neither units nor column order can move a split."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats, Sample


@dataclass(frozen=True)
class Ranks:
    """A transform of numbers to their rank among the training values. Categories stay levels.

    A tree breaks a tie between two splits by column order, so the columns are put in an order
    that depends on their content alone. Missing stays missing.
    """

    order: list[int]
    seen: dict[int, Floats]
    """By number, its distinct training values."""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        """Learn from training records."""
        seen = {
            column: np.unique(values[~np.isnan(values)])
            for column, values in enumerate(sample.values.T)
            if not sample.levels[column]
        }
        ranks = cls(list(range(sample.width)), seen)(sample.values)
        return cls(sorted(range(sample.width), key=lambda at: ranks[:, at].tobytes()), seen)

    def __call__(self, values: Floats) -> Floats:
        ranks = values.copy(order="F")
        for column, seen in self.seen.items():
            filled = ~np.isnan(values[:, column])
            known = values[filled, column]
            ranks[filled, column] = seen.searchsorted(known) + seen.searchsorted(known, "right")
        return ranks[:, self.order]
