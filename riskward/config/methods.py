"""The registry of methods: the night, `study`, the estimators and the help all read it.

To add a method, write its `fit(sample, settings)` in `models/methods` and give it a line in
`METHODS`. Functions are named by path, so that reading the registry imports no NumPy.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args

Direction = Literal["forward", "backward", "union"]
CriterionName = Literal["auc", "mahalanobis"]
FillRule = Literal["auto", "mean", "median"]
Scaling = Literal["standard", "min-max"]
Imbalance = Literal["threshold", "priors", "undersample", "smote"]


class MethodSpec(NamedTuple):
    """A method's entry in the registry."""

    fit: str
    """The function that fits it to clipped records. Its logits need not be calibrated."""
    arguments: Mapping[str, Any] = {}
    """Further keyword arguments of that function."""
    is_scorecard: bool = True
    """Its fit adds up to a scorecard, so a night can serve it. Others are for studies alone."""
    fills: bool = False
    """It needs a value in every cell, so it leaves out features that are often missing."""
    selects: bool = False
    """A night gives it forward selection unless the settings say otherwise."""
    study_options: tuple[str, ...] = ()
    """The options of a study that its function takes as keyword arguments."""
    check: str | None = None
    """A function of (name, records, records of the rarer class) that refuses what cannot run."""


BAGGING: dict[str, dict[str, Any]] = {
    "asymmetric-bagging": {"sampler": "random", "select": False},
    "fpusab": {"sampler": "farthest", "select": False},
    "prfs-fpusab": {"sampler": "farthest", "select": True},
}
"""The bagged methods: how bags are drawn, and whether each bag selects by prediction risk."""
BAGGED_SVMS = {f"{name}-svm": how for name, how in BAGGING.items()}
BASELINES = ("svm", "weighted-svm", "tree", "bagging", "weighted-bagging", *BAGGED_SVMS)

METHODS = {
    "blend": MethodSpec("riskward.models.methods.blend:fit"),
    "naive-bayes": MethodSpec("riskward.models.methods.bayes:fit_naive", selects=True),
    "logistic": MethodSpec("riskward.models.methods.logistic:fit", fills=True),
    "linear-bayes": MethodSpec("riskward.models.methods.bayes:fit_linear", fills=True),
    **{
        name: MethodSpec("riskward.models.methods.bayes:fit_bagged", how)
        for name, how in BAGGING.items()
    },
    "quadratic-bayes": MethodSpec(
        "riskward.models.methods.bayes:fit_quadratic", is_scorecard=False, fills=True
    ),
    "lightgbm": MethodSpec(
        "riskward.models.methods.lightgbm:fit",
        is_scorecard=False,
        check="riskward.models.methods.lightgbm:check",
    ),
    **{
        name: MethodSpec(
            "riskward.models.estimators.baseline:fit_baseline",
            {"name": name},
            is_scorecard=False,
            fills=name.endswith("svm"),
            study_options=("scale",),
            check="riskward.models.estimators.baseline:check_size",
        )
        for name in BASELINES
    },
}

# The steps that a study can put before a model, as in pruned+forward+smote+logistic.
PRUNED = "pruned"
SEQUENTIAL = {
    direction + suffix: {"selection": direction, "criterion": criterion}
    for suffix, criterion in (("", "auc"), ("-mahalanobis", "mahalanobis"))
    for direction in get_args(Direction)
}
SELECTORS = (*SEQUENTIAL, "prediction-risk", "tolerance")
REBALANCINGS = tuple(name for name in get_args(Imbalance) if name != "threshold")
DEFAULT_METHODS = ("naive-bayes", "forward+naive-bayes", "asymmetric-bagging", "logistic", "blend")
