"""Sequential selection, tolerance search and correlation pruning as estimators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv, cross_val_score

from riskward.config.methods import CriterionName, Direction
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.folds import Split, assign_folds, splits
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.estimators.base import Features, Selector
from riskward.models.estimators.bayes import plain_smoothing
from riskward.models.preprocessing.pruning import uncorrelated
from riskward.models.selection.criteria import Criterion, HeldOutAuc, Mahalanobis
from riskward.models.selection.sequential import select
from riskward.models.selection.tolerance import (
    REPEATS,
    ToleranceSearch,
    candidates_of,
    select_by_tolerance,
)


class SequentialSelector(Selector):
    """Add the best feature or drop the worst, one at a time; `union` keeps what either way keeps.

    Without `n_features` it keeps as many as help. The criterion is the cross-validated AUC of
    the estimator, `NaiveBayes()` by default, or the Mahalanobis distance between the classes.
    After `fit`, `order_` holds the chosen columns, the most needed first.
    """

    _choices: ClassVar = {"direction": get_args(Direction), "criterion": get_args(CriterionName)}

    def __init__(
        self,
        n_features: int | None = None,
        direction: Direction = "forward",
        criterion: CriterionName = "auc",
        cv: Any = 5,
        estimator: Any = None,
    ) -> None:
        self.n_features = n_features
        self.direction = direction
        self.criterion = criterion
        self.cv = cv
        self.estimator = estimator

    def fit(self, X: Features, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Select features. `groups` names each record's person, whom no fold divides."""
        count = self.n_features
        if count is not None and not (isinstance(count, int | np.integer) and count >= 1):
            raise ValueError(f"n_features is {count!r}; give a whole number from 1, or None.")
        given = self._sample(X, y, groups=groups)
        sample = group_copies(given) if isinstance(self.cv, int) else given
        has_copies = sample is not given
        criterion = self._criterion(sample, grouped=groups is not None or has_copies)
        self.order_ = select(criterion, sample.width, self.direction, count)
        self.support_ = np.isin(np.arange(sample.width), self.order_)
        return self

    def _criterion(self, sample: Sample, grouped: bool) -> Criterion:
        if self.criterion == "mahalanobis":
            return Mahalanobis(sample)
        if grouped and isinstance(self.cv, int):
            folds = splits(assign_folds(sample.labels, sample.persons, self.cv))
        else:
            splitter = check_cv(self.cv, sample.labels, classifier=True)
            persons = sample.persons if grouped else None
            folds = list(splitter.split(sample.values, sample.labels, persons))
        return auc_criterion(self.estimator, self._decoded, sample, folds)


def auc_criterion(
    estimator: Any, decoded: Callable[[Floats, Flags], Features], sample: Sample, folds: list[Split]
) -> Criterion:
    """Return the estimator's cross-validated AUC as a criterion. Naive Bayes needs no refitting."""
    if (smoothing := plain_smoothing(estimator)) is None:
        return Refitted(estimator, sample, folds, decoded)
    return HeldOutAuc(sample, folds, smoothing)


@dataclass(frozen=True)
class Refitted:
    """A selection criterion: the cross-validated AUC of any estimator, refitted for each subset."""

    estimator: Any
    sample: Sample
    folds: list[Split]
    decoded: Callable[[Floats, Flags], Features]

    def neighbours(self, chosen: Flags, candidates: list[int]) -> Floats:
        """Return the worth of the chosen set with each candidate added or removed."""
        subsets = chosen ^ np.eye(len(chosen), dtype=bool)[candidates]
        return np.array([self._auc(subset) for subset in subsets])

    def _auc(self, subset: Flags) -> float:
        X, y = self.decoded(self.sample.values, subset), self.sample.labels.astype(int)
        aucs = cross_val_score(
            self.estimator, X, y, cv=self.folds, scoring="roc_auc", error_score="raise"
        )
        return float(np.nanmean(aucs))


class ToleranceSelector(Selector):
    """Add and remove features in rounds, accepting any move that loses at most the tolerance.

    Moves are judged by the mean AUC of the estimator, `NaiveBayes()` by default, over `repeats`
    times 5 folds. `removing=False` and `tolerance=0` are the two ablations. After `fit`,
    `candidates_` holds the columns that LightGBM split on, which are all that were tried.
    """

    def __init__(
        self,
        estimator: Any = None,
        tolerance: float = 0.02,
        rounds: int = 10,
        removing: bool = True,
        repeats: int = REPEATS,
        random_state: int = 0,
    ) -> None:
        self.estimator = estimator
        self.tolerance = tolerance
        self.rounds = rounds
        self.removing = removing
        self.repeats = repeats
        self.random_state = random_state

    def fit(self, X: Features, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Select features. `groups` names each record's person, whom no fold divides."""
        if not (self.tolerance >= 0 and self.rounds >= 1 and self.repeats >= 1):
            raise ValueError("tolerance cannot be negative, and rounds and repeats start at 1.")
        sample = self._sample(X, y, groups=groups)
        self.candidates_ = candidates_of(sample)
        search = ToleranceSearch(self.tolerance, self.rounds, self.removing)
        criterion = partial(auc_criterion, self.estimator, self._decoded)
        chosen = select_by_tolerance(
            sample, criterion, self.random_state, search, self.repeats, self.candidates_
        )
        self.support_ = np.isin(np.arange(sample.width), chosen)
        return self


class CorrelationPruner(Selector):
    """A selector that keeps one of two numbers whose absolute correlation is above `threshold`.

    It is the one that `prefer` lists first, by name or position; else the one that tells the
    classes apart better.
    """

    def __init__(self, threshold: float = 0.8, prefer: Sequence[str | int] = ()) -> None:
        self.threshold = threshold
        self.prefer = prefer

    def fit(self, X: Features, y: ArrayLike | None = None) -> Self:
        """Compare each two features over the records that have both."""
        if not 0 < self.threshold <= 1:
            raise ValueError(f"threshold is {self.threshold}; give a number above 0, at most 1.")
        sample = self._sample(X, y)
        places = {key: at for at, name in enumerate(self.encoding_.names) for key in (at, name)}
        if unknown := [key for key in self.prefer if key not in places]:
            raise ValueError(f"prefer names {unknown}, which X does not have.")
        kept = uncorrelated(sample, self.threshold, [places[key] for key in self.prefer])
        self.support_ = np.isin(np.arange(sample.width), kept)
        return self
