"""scikit-learn's SVM, tree and bagging, and the bagged methods in their published SVM form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from riskward.config.model import FillRule, Scaling
from riskward.config.study import BaggedSvmName, BaselineName
from riskward.errors import RefusedError
from riskward.models.data.sample import Floats, Sample
from riskward.models.estimators.bagging import AsymmetricBagging
from riskward.models.estimators.prediction_risk import logits_of
from riskward.models.preprocessing.preparation import Preparation
from riskward.models.preprocessing.ranks import Ranks
from riskward.models.preprocessing.resampling import reweighted

MAX_FOR_SVM = 5_000
"""Training records. A kernel's time grows with their square."""
MAX_IN_SVM_BAG = 1_000
"""Records in a bag, which is twice the rarer class. There are up to 25 SVMs to fit."""
MAX_IN_TREE_BAG = 10_000
LEAF_SHARE = 0.005
"""The least of the records that a leaf holds, if that is more than five. A leaf gives a risk."""

_BAGGED: dict[BaggedSvmName, dict[str, Any]] = {
    "asymmetric-bagging-svm": {},
    "fpusab-svm": {"sampler": "farthest"},
    "prfs-fpusab-svm": {"sampler": "farthest", "select": "prediction_risk"},
}


@dataclass(frozen=True)
class Prepared:
    """A fitted scikit-learn classifier, behind what its features need."""

    prepare: Callable[[Floats], Floats]
    classifier: Any
    kept: Floats | None = None
    """If its bags select features: for each, the share of the bags that kept it."""

    def logits(self, values: Floats) -> Floats:
        """One for each row. An SVM gives its margin, which calibration turns into a logit."""
        return logits_of(self.classifier, self.prepare(values))


def fit_baseline(
    sample: Sample,
    name: BaselineName,
    fill: FillRule = "auto",
    scale: Scaling = "standard",
    n_bags: int = 25,
    seed: int = 0,
) -> Prepared:
    """`weighted-` gives the classes equal weight. Only the SVMs fill and scale."""
    check_size(name, len(sample), int(min(sample.labels.sum(), (~sample.labels).sum())))
    if name.startswith("weighted-"):
        sample = reweighted(sample)
    labels = sample.labels.astype(int)
    if not name.endswith("svm"):
        ranks = Ranks.of(sample)
        trees = _trees(len(sample), None if name == "tree" else n_bags, seed)
        return Prepared(ranks, trees.fit(ranks(sample.values), labels, sample.weights))
    preparation = Preparation.of(sample, fill, scale)
    matrix = preparation(sample.values)
    if name not in _BAGGED:
        return Prepared(preparation, SVC().fit(matrix, labels, sample.weights))
    vote = AsymmetricBagging(SVC(), n_bags, voting="hard", random_state=seed, **_BAGGED[name])
    vote.fit(matrix, labels)
    if not vote.select:
        return Prepared(preparation, vote)
    owned = preparation.owners[:, None] == np.arange(sample.width)
    return Prepared(preparation, vote, (vote.bag_features_ @ owned).mean(axis=0))


def check_size(name: BaselineName, records: int, rarer: int) -> None:
    """Refuse at once what would take hours."""
    if name in _BAGGED and 2 * rarer > MAX_IN_SVM_BAG:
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
