"""Sequential feature selection as an estimator."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv, cross_val_score

from riskward.config.methods import CriterionName, Direction
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.folds import Split, assign_folds, splits
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.estimators.base import Features, Selector
from riskward.models.estimators.naive_bayes import plain_smoothing
from riskward.models.selection.criteria import Criterion, HeldOutAuc, Mahalanobis
from riskward.models.selection.sequential import select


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
