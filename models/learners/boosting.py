"""LightGBM, with a grid search. Only studies use it, so it is imported on first use."""

from dataclasses import dataclass, replace
from itertools import product
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np

from riskward.errors import RefusedError
from riskward.models.data.folds import Split, assign_folds, fewest_people, splits
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.metrics.auc import auc
from riskward.models.preprocessing.preparation import Ranks


class Hyperparameters(NamedTuple):
    """A point of the grid. The defaults are LightGBM's."""

    learning_rate: float = 0.1
    n_estimators: int = 100
    num_leaves: int = 31


class Grid(NamedTuple):
    """A grid of values to try for each hyperparameter."""

    learning_rate: tuple[float, ...] = (0.03, 0.1)
    n_estimators: tuple[int, ...] = (25, 50, 100, 200)
    num_leaves: tuple[int, ...] = (4, 12, 31)


QUICK = Hyperparameters(learning_rate=0.2, n_estimators=20, num_leaves=4)
"""What judges a set of features, since a search fits it thousands of times."""
FOLDS = 5
MAX_SEARCHED_ON = 10_000
"""Records. A search costs 30 fits for the grid, and a thousand for a set of features."""
MIN_SEARCHED_ON = 200
"""People with the rarer result."""


def library() -> ModuleType:
    """Import LightGBM, or say how to get the system library that it needs."""
    try:
        import lightgbm
    except OSError as error:
        raise RefusedError(
            "LightGBM needs the OpenMP library, which this machine lacks. Install it with "
            "`apt-get install libgomp1`, `dnf install libgomp` or, on macOS, `brew install libomp`."
        ) from error
    return lightgbm


@dataclass(frozen=True)
class Boosted:
    """A fitted LightGBM, which takes missing values and categories as they are."""

    ranks: Ranks
    booster: Any

    @classmethod
    def of(cls, sample: Sample, parameters: Hyperparameters) -> Self:
        """Fit with these hyperparameters."""
        ranks = Ranks.of(sample)
        return cls(ranks, _train(_ranked(sample, ranks), parameters))

    def logits(self, values: Floats) -> Floats:
        """Return a logit for each row."""
        return _predict(self.booster, self.ranks(values))

    def importances(self, kind: str) -> Floats:
        """Return LightGBM's own "gain" or "split" count for each column."""
        by_column = np.zeros(len(self.ranks.order))
        by_column[self.ranks.order] = self.booster.feature_importance(kind)
        return by_column

    def split_on(self) -> list[int]:
        """Return the columns that some tree splits on, the one with the most gain first."""
        gains = self.booster.feature_importance("gain")
        return [self.ranks.order[at] for at in np.argsort(-gains, kind="stable") if gains[at] > 0]


def search_subset(sample: Sample, seed: int) -> Sample:
    """Return a part that is small enough to search on, if it keeps enough of the rarer class."""
    most = max(fewest_people(sample.labels, sample.persons) // MIN_SEARCHED_ON, 1)
    parts = min(-(-len(sample) // MAX_SEARCHED_ON), most)
    return sample.rows(
        np.flatnonzero(assign_folds(sample.labels, sample.persons, parts, seed) == 0)
    )


def tune(sample: Sample, grid: Grid, seed: int = 0) -> Hyperparameters:
    """Return the grid point with the best cross-validated AUC. One fit serves every tree count."""
    sample = search_subset(sample, seed)
    folds = splits(assign_folds(sample.labels, sample.persons, FOLDS, seed))
    totals = dict.fromkeys((Hyperparameters(*point) for point in product(*grid)), 0.0)
    for train, test in _ranked_folds(sample, folds):
        for rate, leaves in product(grid.learning_rate, grid.num_leaves):
            booster = _train(train, Hyperparameters(rate, max(grid.n_estimators), leaves))
            for trees in grid.n_estimators:
                logits = _predict(booster, test.values, trees)
                totals[Hyperparameters(rate, trees, leaves)] += auc(
                    logits, test.labels, test.weights
                )
    return max(totals, key=totals.__getitem__)


class BoostedAuc:
    """A selection criterion: the mean AUC over the folds of a small LightGBM."""

    def __init__(self, sample: Sample, folds: list[Split]) -> None:
        self._order = Ranks.of(sample).order
        self._folds = _ranked_folds(sample, folds)

    def neighbours(self, chosen: Flags, candidates: list[int]) -> Floats:
        """Return the score of the chosen set with each candidate added or removed."""
        subsets = (chosen ^ np.eye(len(chosen), dtype=bool)[candidates])[:, self._order]
        return np.array([self._auc(np.flatnonzero(subset).tolist()) for subset in subsets])

    def _auc(self, columns: list[int]) -> float:
        total = 0.0
        for train, test in self._folds:
            logits = _predict(_train(train.columns(columns), QUICK), test.values[:, columns])
            total += auc(logits, test.labels, test.weights)
        return total / max(len(self._folds), 1)


def _ranked(sample: Sample, ranks: Ranks) -> Sample:
    return replace(sample, values=ranks(sample.values), levels=sample.levels[ranks.order])


def _ranked_folds(sample: Sample, folds: list[Split]) -> list[tuple[Sample, Sample]]:
    ranked = _ranked(sample, Ranks.of(sample))
    pairs = [(ranked.rows(train), ranked.rows(test)) for train, test in folds]
    return [pair for pair in pairs if all(0 < side.labels.sum() < len(side) for side in pair)]


def _train(sample: Sample, parameters: Hyperparameters) -> Any:
    lightgbm = library()
    options = {
        "objective": "binary",
        "learning_rate": parameters.learning_rate,
        "num_leaves": parameters.num_leaves,
        # The default of 20 leaves a table of 90 records next to no split.
        "min_data_in_leaf": int(np.clip(len(sample) // 10, 2, 20)),
        "force_col_wise": True,
        "deterministic": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(
        sample.values,
        sample.labels.astype(np.float32),
        weight=sample.weights,
        categorical_feature=np.flatnonzero(sample.levels).tolist(),
    )
    # Without the last argument, LightGBM writes each model out as text and reads it back.
    return lightgbm.train(options, data, parameters.n_estimators, keep_training_booster=True)


def _predict(booster: Any, values: Floats, trees: int | None = None) -> Floats:
    return np.asarray(booster.predict(values, num_iteration=trees, raw_score=True, num_threads=1))
