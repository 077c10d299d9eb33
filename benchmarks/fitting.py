"""Time selection, bagging and the night's training, in CPU seconds on one thread.

python benchmarks/fitting.py
"""

import time
from collections.abc import Callable

import numpy as np
import polars as pl
from imblearn.ensemble import BalancedBaggingClassifier
from mlxtend.feature_selection import SequentialFeatureSelector
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_limits

from riskward.config.model import ModelSettings, TierSettings
from riskward.models import AsymmetricBagging, SequentialSelector
from riskward.models.training.train import train
from riskward.types.model import TrainingSet


def records(count: int, width: int = 30) -> tuple[np.ndarray, np.ndarray]:
    """Correlated features, twelve of which matter, and about 12% positives."""
    random = np.random.default_rng(0)
    X = random.normal(size=(count, width)) + 0.6 * random.normal(size=(count, 1))
    logits = X[:, :12] @ np.linspace(0.6, -0.5, 12) - 2.5
    return X, (logits + random.logistic(size=count) > 0).astype(np.int8)


def timed(work: Callable[[], object]) -> tuple[float, object]:
    """The median time of three runs, or of one that takes over five seconds, and the result."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return float(np.median(times)), result


def selection(count: int) -> str:
    """Forward selection of 10 features for naive Bayes, by 5-fold AUC."""
    X, y = records(count)
    peer = SequentialFeatureSelector(GaussianNB(), k_features=10, scoring="roc_auc", cv=5)
    ours, subset = timed(lambda: set(SequentialSelector(10).fit(X, y).order_))
    theirs, their_subset = timed(lambda: set(peer.fit(X, y).k_feature_idx_))
    agreement = "same subset" if subset == their_subset else "ANOTHER SUBSET"
    return row(f"Forward selection, {count:,} x 30, {agreement}", ours, "mlxtend", theirs)


def bagging(count: int) -> str:
    """Fit 25 bags of naive Bayes, and predict the same records."""
    X, y = records(count)
    peer = BalancedBaggingClassifier(GaussianNB(), n_estimators=25, random_state=0)
    ours, _ = timed(lambda: AsymmetricBagging(n_bags=25).fit(X, y).predict_proba(X))
    theirs, _ = timed(lambda: peer.fit(X, y).predict_proba(X))
    return row(f"25 bags, fit and predict, {count:,} x 30", ours, "imbalanced-learn", theirs)


def training(count: int, width: int) -> str:
    """All that a night does with the blend: folds, final fit, calibration, validation, cuts."""
    X, y = records(count, width)
    given = TrainingSet(pl.DataFrame(X), y, np.arange(count), np.ones(count), {})
    seconds, _ = timed(lambda: train(given, ModelSettings(), TierSettings()))
    return f"| Training the blend, {count:,} x {width} | {seconds:.2f} s | | |"


def row(work: str, ours: float, peer: str, theirs: float) -> str:
    """A line of the table."""
    return f"| {work} | {ours:.3f} s | {peer} {theirs:.1f} s | {theirs / ours:.0f} |"


if __name__ == "__main__":
    with threadpool_limits(1):
        print("| Work | riskward | Peer | Times faster |\n" + "| --- " * 4 + "|")
        for job, *size in [
            (selection, 2_000),
            (selection, 100_000),
            (bagging, 100_000),
            (training, 200, 30),
            (training, 10_000, 30),
            (training, 100_000, 30),
            (training, 10_000, 300),
        ]:
            print(job(*size), flush=True)
