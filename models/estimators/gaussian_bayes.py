"""Linear and quadratic Bayes as one estimator."""

from typing import Any, ClassVar, Literal, Self, get_args

from numpy.typing import ArrayLike

from riskward.config.methods import FillRule
from riskward.models.estimators.base import Features, ScorecardClassifier
from riskward.models.learners.gaussian import linear_bayes, quadratic_bayes
from riskward.types.scorecard import Scorecard


class GaussianBayes(ScorecardClassifier):
    """A model of multivariate normal classes, with a `pooled` or a `separate` covariance.

    `shrinkage` pulls the correlations toward zero, from 0 to 1; by default the data decide.
    `var_smoothing` is the share of each feature's variance that is added to each class's.
    Missing values are filled by the rule `fill`. Only the pooled model has a scorecard.
    """

    _choices: ClassVar = {"covariance": ("pooled", "separate"), "fill": get_args(FillRule)}

    def __init__(
        self,
        covariance: Literal["pooled", "separate"] = "pooled",
        shrinkage: float | None = None,
        var_smoothing: float = 0.01,
        fill: FillRule = "auto",
    ) -> None:
        self.covariance = covariance
        self.shrinkage = shrinkage
        self.var_smoothing = var_smoothing
        self.fill = fill

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Learn each class's mean and the covariance."""
        if self.shrinkage is not None and not 0 <= self.shrinkage <= 1:
            raise ValueError(f"shrinkage is {self.shrinkage}; give a share from 0 to 1, or None.")
        if not self.var_smoothing >= 0:
            raise ValueError(f"var_smoothing is {self.var_smoothing}; it cannot be negative.")
        fit = linear_bayes if self.covariance == "pooled" else quadratic_bayes
        fitted: Any = fit(self._sample(X, y), self.var_smoothing, self.fill, self.shrinkage)
        self.model_ = fitted
        return self

    def scorecard(self, X: Features) -> Scorecard:
        """Return the pooled model as the night would store it."""
        if self.covariance == "separate":
            raise ValueError('Separate covariances make no scorecard. Use covariance="pooled".')
        return super().scorecard(X)
