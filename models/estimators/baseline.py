"""The baselines as one estimator."""

from typing import ClassVar, Self, get_args

from numpy.typing import ArrayLike

from riskward.config.model import FillRule, Scaling
from riskward.config.study import BaselineName
from riskward.models.data.sample import Floats
from riskward.models.estimators.base import Classifier, Features
from riskward.models.learners.baselines import fit_baseline


class Baseline(Classifier):
    """An SVM, a tree or a bagging of either, by its name in a study, taking gaps and categories.

    Its scores rank records but are not calibrated, as they are in a study.
    """

    _choices: ClassVar = {
        "name": get_args(BaselineName),
        "fill": get_args(FillRule),
        "scale": get_args(Scaling),
    }

    def __init__(
        self,
        name: BaselineName = "svm",
        fill: FillRule = "auto",
        scale: Scaling = "standard",
        n_bags: int = 25,
        random_state: int = 0,
    ) -> None:
        self.name = name
        self.fill = fill
        self.scale = scale
        self.n_bags = n_bags
        self.random_state = random_state

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Prepare the features and fit."""
        self.model_ = fit_baseline(
            self._sample(X, y), self.name, self.fill, self.scale, self.n_bags, self.random_state
        )
        return self

    def decision_function(self, X: Features) -> Floats:
        """The positive class's logit, or an SVM's margin."""
        values = self._values(X)
        return self.model_.logits(values)
