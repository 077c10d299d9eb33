"""The `[model]` and `[tiers]` tables: what the night fits, and where it cuts the risks."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from riskward.config.methods import METHODS, CriterionName, Direction, FillRule, Imbalance
from riskward.config.section import Section

MIN_PER_CLASS = 10
"""People with each result that a model needs: two for each of five folds."""

if TYPE_CHECKING:
    MethodName = str
else:
    MethodName = Literal[*(name for name, spec in METHODS.items() if spec.is_scorecard)]


class ModelSettings(Section):
    """What the night fits."""

    method: MethodName = "blend"
    """blend, naive-bayes, linear-bayes, logistic, asymmetric-bagging, fpusab or prfs-fpusab."""
    clip_lower: float = Field(default=0.005, ge=0, lt=0.5)
    """Numbers below this quantile of the training records are raised to it."""
    clip_upper: float = Field(default=0.995, gt=0.5, le=1)
    """Numbers above this quantile of the training records are lowered to it."""
    few_values: int = Field(default=10, ge=0)
    """A feature with at most this many distinct values is not clipped."""
    max_missing: float = Field(default=0.3, ge=0, le=1)
    """A method that fills missing values leaves out a feature missing more often than this."""
    fill: FillRule = "auto"
    """What such a method fills a number with: mean, median, or auto (the median if skewed)."""
    max_correlation: float = Field(default=1.0, gt=0, le=1)
    """Of two numbers correlated beyond this, only one is kept. 0.8 is usual; 1 drops only twins."""
    prefer: tuple[str, ...] = ()
    """The features to keep in such a pair."""
    selection: Literal["auto", "none", Direction] = "auto"
    """none, forward, backward or union. auto is forward for naive-bayes, and otherwise none."""
    criterion: CriterionName = "auc"
    """What selection raises: auc (cross-validated) or mahalanobis."""
    n_features: int | None = Field(default=None, ge=1)
    """How many features selection keeps. Left out, it stops where more no longer help."""
    imbalance: Imbalance = "threshold"
    """threshold (fit as is), priors, undersample or smote. Risks are calibrated back each way."""
    prior: float = Field(default=0.5, gt=0, lt=1)
    """With imbalance = "priors", the share of positives that the fit assumes."""
    var_smoothing: float = Field(default=0.01, ge=0, allow_inf_nan=False)
    """The share of a feature's variance that naive Bayes adds to each class's."""
    term_limit: float = Field(default=5.0, gt=0)
    """The most that one feature adds to naive Bayes's logit. Gaussian tails overstate evidence."""
    n_bags: int = Field(default=25, ge=1, le=1000)
    """The bags of a bagged method."""
    max_pairs: int = Field(default=30, ge=0, le=100)
    """The most pair terms, which are grids over two features, that the blend may keep."""
    seed: int = Field(default=0, ge=0)
    """Seeds the folds and the bags."""


class TierSettings(Section):
    """Where the risks are cut into low, medium and high."""

    policy: Literal["default", "fixed", "youden", "sensitivity", "capacity"] = "default"
    """default (high holds half of the expected cases), fixed, youden, sensitivity or capacity."""
    medium: float = Field(default=0.3, gt=0, lt=1)
    """For the fixed policy, the risk at which medium starts."""
    high: float = Field(default=0.6, gt=0, lt=1)
    """For the fixed policy, the risk at which high starts."""
    sensitivity: float = Field(default=0.8, gt=0, le=1)
    """For the sensitivity policy, the share of the cases that high must hold."""
    tests_a_day: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """For the capacity policy, how many people a day high may hold."""
    checkups_a_day: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """For the capacity policy. Left out, it is counted from the checkup dates."""

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.medium > self.high:
            raise ValueError(f"medium ({self.medium}) is above high ({self.high}); lower it")
        if self.policy == "capacity" and self.tests_a_day is None:
            raise ValueError("the capacity policy needs a number, such as tests_a_day = 40")
        return self
