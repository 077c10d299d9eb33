"""What the estimators share: NumPy arrays or polars frames in, one encoded form inside."""

from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from riskward.models.data.encoding import Encoding, is_category
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.scorecard.additive import Additive
from riskward.models.scorecard.reduction import to_scorecard
from riskward.types.scorecard import Scorecard

Features = ArrayLike | pl.DataFrame
"""NaN or null is missing. A frame's String, Categorical and Enum columns are categories."""


class Encoded(BaseEstimator):
    """An estimator of two classes that takes categories and missing values."""

    _choices: ClassVar[dict[str, Collection[object]]] = {}
    """The values that each parameter may take, where they can be listed."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags

    def _sample(
        self,
        X: Features,
        y: ArrayLike | None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Sample:
        """Check and encode the input of `fit`. The greater class is the positive one."""
        for name, choices in self._choices.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} is {value!r}; use one of {list(choices)}.")
        values = self._values(X, reset=True)
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        self.classes_ = np.unique(y)
        check_classification_targets(self.classes_ if len(self.classes_) <= 2 else y)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported. Give y two classes.")
        labels = y == self.classes_[-1]
        weights = (
            np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight, float)
        )
        persons = np.arange(len(labels))
        if groups is not None:
            persons = np.unique(np.asarray(groups), return_inverse=True)[1]
        check_consistent_length(values, labels, weights, persons)
        if weights.ndim != 1 or not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
            raise ValueError("sample_weight needs a weight a record, none negative, not all zero.")
        if not (weights @ labels and weights @ ~labels):
            raise ValueError("y holds only one class. Give records of two classes.")
        return Sample(values, self.encoding_.levels, labels, weights, persons)

    def _values(self, X: Features, reset: bool = False) -> Floats:
        """Check and encode features: as `fit` saw them or, with `reset`, afresh."""
        if not reset:
            check_is_fitted(self)
        had_levels = not reset and bool(self.encoding_.categories)
        if isinstance(X, pl.DataFrame) and (had_levels or any(map(is_category, X))):
            validate_data(self, X, reset=reset, skip_check_array=True)
            if reset:
                self.encoding_: Encoding = Encoding.of(X)
            return _finite(check_array(self.encoding_.encode(X), ensure_all_finite=False))
        if had_levels:
            raise TypeError("This was fitted on categories, so it needs a polars frame.")
        values = _finite(validate_data(self, X, reset=reset, dtype=float, ensure_all_finite=False))
        if reset:
            unnamed = (f"x{index}" for index in range(values.shape[1]))
            self.encoding_ = Encoding(tuple(getattr(self, "feature_names_in_", unnamed)), {})
        return values

    def _decoded(self, values: Floats, columns: Flags) -> Features:
        """Return these columns as input for another estimator: a frame if there are categories."""
        if self.encoding_.categories:
            return self.encoding_.decode(values)[:, np.flatnonzero(columns)]
        numbers: Floats = values[:, columns]
        return numbers


def _finite(values: Floats) -> Floats:
    """Refuse infinite values, as scikit-learn's own check would but in less time."""
    if np.isinf(values).any():
        raise ValueError("X contains infinity. Give NaN or null for a missing value.")
    return values


class Classifier(ClassifierMixin, Encoded):
    """A classifier whose `fit` leaves a `model_` that gives logits."""

    model_: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def decision_function(self, X: Features) -> Floats:
        """Return the positive class's logit."""
        values = self._values(X)
        return np.asarray(self.model_.logits(values))

    def predict_proba(self, X: Features) -> Floats:
        """Return the chance of each class."""
        logits = self.decision_function(X)
        return np.column_stack([expit(-logits), expit(logits)])

    def predict(self, X: Features) -> NDArray[Any]:
        """Return the likelier class."""
        positive = self.decision_function(X) > 0
        classes: NDArray[Any] = self.classes_[positive.astype(np.intp)]
        return classes


class ScorecardClassifier(Classifier):
    """A classifier whose `fit` leaves an additive `model_`."""

    model_: Additive

    def scorecard(self, X: Features) -> Scorecard:
        """Return the model as the night would store it, with typical values taken from `X`."""
        values = self._values(X)
        return to_scorecard(self.model_, values, np.ones(len(values)), self.encoding_)


class Selector(SelectorMixin, Encoded):
    """A selector whose `fit` leaves `support_`, a flag for each column."""

    support_: Flags

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def transform(self, X: Features) -> Features:
        """Return the chosen columns. A polars frame stays one."""
        if isinstance(X, pl.DataFrame):
            columns = self.get_support(indices=True)
            validate_data(self, X, reset=False, skip_check_array=True)
            return X.select(pl.nth(columns.tolist()))
        chosen: Features = super().transform(X)
        return chosen
