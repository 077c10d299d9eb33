"""scikit-learn's SVM, tree and bagging, and the bagged methods in their published SVM form."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import BaggingClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from riskward.config.methods import BAGGED_SVMS, BASELINES, FillRule, Scaling
from riskward.config.model import ModelSettings
from riskward.errors import RefusedError
from riskward.models.data.sample import Floats, Sample
from riskward.models.estimators.bagging import AsymmetricBagging, vote_logits
from riskward.models.estimators.base import Classifier, Features
from riskward.models.estimators.prediction_risk import logits_of
from riskward.models.methods.base import Members
from riskward.models.metrics.logistic import logit
from riskward.models.preprocessing.preparation import Preparation, Ranks
from riskward.models.preprocessing.resampling import reweighted

MAX_FOR_SVM = 5_000
"""Training records. A kernel's time grows with their square."""
MAX_IN_SVM_BAG = 1_000
"""Records in a bag, which is twice the rarer class. There are up to 25 SVMs to fit."""
MAX_IN_TREE_BAG = 10_000
LEAF_SHARE = 0.005
"""The least of the records that a leaf holds, if that is more than five. A leaf gives a risk."""


def fit_baseline(sample: Sample, settings: ModelSettings, name: str, scale: Scaling) -> Members:
    """Fit the named baseline. An SVM scores by its margin, which calibration turns into a logit.

    `weighted-` gives the classes equal weight. Only the SVMs fill and scale.
    """
    check_size(name, len(sample), int(min(sample.labels.sum(), (~sample.labels).sum())))
    if name.startswith("weighted-"):
        sample = reweighted(sample)
    labels, n_bags, seed = sample.labels.astype(int), settings.n_bags, settings.seed
    if not name.endswith("svm"):
        ranks = Ranks.of(sample)
        trees = _trees(len(sample), None if name == "tree" else n_bags, seed)
        trees.fit(ranks(sample.values), labels, sample.weights)
        by_bags = None if name == "tree" else partial(_trees_so_far, trees, ranks)
        return Members(partial(_logits, trees, ranks), by_bags=by_bags)
    preparation = Preparation.of(sample, settings.fill, scale)
    matrix = preparation(sample.values)
    if not (how := BAGGED_SVMS.get(name)):
        return Members(partial(_logits, SVC().fit(matrix, labels, sample.weights), preparation))
    select: Any = "prediction_risk" if how["select"] else None
    vote = AsymmetricBagging(SVC(), n_bags, how["sampler"], select, "hard", seed).fit(
        matrix, labels
    )
    owned = preparation.owners[:, None] == np.arange(sample.width)
    kept = (vote.bag_features_ @ owned).mean(axis=0) if select else None
    by_bags = partial(_votes_so_far, vote, preparation)
    return Members(partial(_logits, vote, preparation), kept, by_bags=by_bags)


def _trees_so_far(bagged: Any, ranks: Ranks, values: Floats) -> Floats:
    matrix, bags = ranks(values), zip(bagged.estimators_, bagged.estimators_features_, strict=True)
    risks = [tree.predict_proba(matrix[:, columns])[:, -1] for tree, columns in bags]
    return logit(np.cumsum(risks, axis=0) / np.arange(1, len(risks) + 1)[:, None])


def _votes_so_far(vote: AsymmetricBagging, preparation: Preparation, values: Floats) -> Floats:
    ayes = (vote.bag_logits(preparation(values)) > 0).cumsum(axis=0)
    return vote_logits(ayes, np.arange(1, len(ayes) + 1)[:, None])


def _logits(classifier: Any, prepare: Callable[[Floats], Floats], values: Floats) -> Floats:
    return logits_of(classifier, prepare(values))


def check_size(name: str, records: int, rarer: int) -> None:
    """Refuse at once what would take hours."""
    if name in BAGGED_SVMS and 2 * rarer > MAX_IN_SVM_BAG:
        raise RefusedError(
            f"{name} takes bags of up to {MAX_IN_SVM_BAG:,} records, and these would hold "
            f"{2 * rarer:,}. Use {name.removesuffix('-svm')}, which bags naive Bayes."
        )
    if name in ("svm", "weighted-svm") and records > MAX_FOR_SVM:
        raise RefusedError(
            f"{name} trains on up to {MAX_FOR_SVM:,} records, and here it would get {records:,}. "
            "Use logistic or lightgbm."
        )


def _trees(records: int, n_bags: int | None, seed: int) -> Any:
    drawn = min(records, MAX_IN_TREE_BAG) if n_bags else records
    tree = DecisionTreeClassifier(
        min_samples_leaf=max(5, round(LEAF_SHARE * drawn)), random_state=seed
    )
    if n_bags is None:
        return tree
    return BaggingClassifier(tree, n_bags, max_samples=drawn, random_state=seed)


class Baseline(Classifier):
    """An SVM, a tree or a bagging of either, by its name in a study, on any features.

    Its scores rank records but are not calibrated, as they are in a study.
    """

    model_: Members
    _choices: ClassVar = {
        "name": BASELINES,
        "fill": get_args(FillRule),
        "scale": get_args(Scaling),
    }

    def __init__(
        self,
        name: str = "svm",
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
        sample = self._sample(X, y)
        given: Any = {"fill": self.fill, "n_bags": self.n_bags, "seed": self.random_state}
        self.model_ = fit_baseline(
            sample, ModelSettings.model_construct(**given), self.name, self.scale
        )
        return self

    def decision_function(self, X: Features) -> Floats:
        """Return the positive class's logit, or an SVM's margin."""
        values = self._values(X)
        return self.model_.score(values)
