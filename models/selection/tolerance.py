"""Tolerance search: selection that may step a little downhill, to get past a local best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskward.models.data.folds import Split, assign_folds, splits
from riskward.models.data.sample import Sample
from riskward.models.learners.boosting import Boosted, Hyperparameters
from riskward.models.selection.criteria import Criterion
from riskward.types.figures import CHANCE

FOLDS = 5
REPEATS = 2


@dataclass(frozen=True)
class ToleranceSearch:
    """A search whose tolerance, in AUC, falls in equal steps: 0.02, 0.018, ... 0.002."""

    tolerance: float = 0.02
    rounds: int = 10
    removing: bool = True

    def run(self, criterion: Criterion, candidates: list[int], width: int) -> list[int]:
        """Return the best set seen, and of equals the smallest, in the order of the candidates."""
        chosen = np.zeros(width, dtype=bool)
        current = CHANCE
        scores: dict[tuple[int, ...], float] = {}
        for done in range(self.rounds):
            tolerance = self.tolerance * (1 - done / self.rounds)
            for members in (False, True) if self.removing else (False,):
                for column in [column for column in candidates if chosen[column] == members]:
                    subset = tuple(
                        other for other in candidates if chosen[other] != (other == column)
                    )
                    if not subset:
                        continue
                    if subset not in scores:
                        scores[subset] = round(float(criterion.neighbours(chosen, [column])[0]), 12)
                    if scores[subset] >= current - tolerance:
                        chosen[column], current = not members, scores[subset]
        return list(max(scores, key=lambda subset: (scores[subset], -len(subset)), default=()))


ABLATIONS = {
    "adding-only": ToleranceSearch(removing=False),
    "no-tolerance": ToleranceSearch(tolerance=0),
    "full": ToleranceSearch(),
}
"""The search with each of its two ideas taken away, and whole."""


def candidates_of(sample: Sample) -> list[int]:
    """Return the features that LightGBM splits on, the most useful first, or else all."""
    if not sample.width:
        return []
    boosted = Boosted.of(sample, Hyperparameters())
    return boosted.split_on() or boosted.ranks.order


def select_by_tolerance(
    sample: Sample,
    criterion_of: Callable[[Sample, list[Split]], Criterion],
    seed: int,
    search: ToleranceSearch = ABLATIONS["full"],
    repeats: int | None = None,
    candidates: list[int] | None = None,
) -> list[int]:
    """Return the columns that the search keeps, judged by repeated cross-validation."""
    folds = [
        split
        for repeat in range(repeats or REPEATS)
        for split in splits(assign_folds(sample.labels, sample.persons, FOLDS, seed + repeat))
    ]
    candidates = candidates or candidates_of(sample)
    return sorted(search.run(criterion_of(sample, folds), candidates, sample.width))
