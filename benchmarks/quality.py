"""Compare riskward's models with seven off-the-shelf ones, in the same folds of public tables.

python benchmarks/quality.py DATA [--methods all] [--tables hcc ...] [--cache FOLDER]
"""

import argparse
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd
import polars as pl
from catboost import CatBoostClassifier
from imblearn.ensemble import BalancedBaggingClassifier
from interpret.glassbox import ExplainableBoostingClassifier
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from tables import SOURCES, Table, tables
from threadpoolctl import threadpool_limits

from riskward.config.model import MethodName, ModelSettings
from riskward.models import CalibratedScorecard
from riskward.models.metrics.auc import placements

FOLDS = 5


def prepared(model):
    """The model behind an analyst's usual median fill, scaling and one-hot categories."""
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=categories
    )
    return make_pipeline(columns, model)


def catboost(frame, **options):
    """On one thread, and silent."""
    categories = list(frame.select_dtypes("category"))
    quiet = {"thread_count": 1, "verbose": False, "allow_writing_files": False}
    return CatBoostClassifier(cat_features=categories, **quiet, **options)


def ebm(frame, bags=1):
    """InterpretML's EBM, lightened: its default 14 outer bags would take hours of CPU time."""
    pairs = min(3 * frame.shape[1], 40)
    return ExplainableBoostingClassifier(outer_bags=bags, interactions=pairs, n_jobs=1)


PEERS = {
    "GaussianNB": lambda _: prepared(GaussianNB()),
    "LogisticRegressionCV": lambda _: prepared(LogisticRegressionCV(scoring="neg_log_loss")),
    "RandomForest": lambda _: prepared(RandomForestClassifier(random_state=0)),
    "BalancedBagging": lambda _: prepared(BalancedBaggingClassifier(random_state=0)),
    "LightGBM": lambda _: LGBMClassifier(n_jobs=1, verbose=-1),
    "CatBoost": catboost,
    "EBM": ebm,
}
STUMPS = "CatBoost, depth 1"
"""No peer, but a measure of what CatBoost owes to interactions: stumps add up to a scorecard."""
THEIRS = PEERS | {STUMPS: partial(catboost, depth=1)}
OURS = get_args(MethodName)
WITHOUT_PAIRS = "blend, max_pairs = 0"


class Result(NamedTuple):
    """One model on one table."""

    auc: float
    log_loss: float
    seconds: float
    """Of CPU time, to fit and predict one fold."""
    risks: np.ndarray
    """Every record's while it was held out, a row for each repeat."""


def our_risks(method: str, table: Table, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """One of the night's methods, fitted and calibrated on the training rows."""
    settings = {"max_pairs": 0} if method == WITHOUT_PAIRS else {"method": method}
    model = CalibratedScorecard(ModelSettings(**settings))
    model.fit(table.features[train], table.labels[train])
    return model.predict_proba(table.features[test])[:, 1]


def peer_risks(peer: str, table: Table, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """One of the peers, fitted on the training rows."""
    frame = pd.DataFrame(
        {
            f"x{index}": pd.Categorical(column.fill_null("missing").to_list())
            if column.dtype == pl.String
            else column.to_numpy()
            for index, column in enumerate(table.features)
        }
    )
    model = THEIRS[peer](frame)
    model.fit(frame.iloc[train], table.labels.to_numpy()[train])
    return model.predict_proba(frame.iloc[test])[:, 1]


def splits(table: Table) -> list[tuple[np.ndarray, np.ndarray]]:
    """Small tables are noisy and cheap, so their folds are drawn three times."""
    repeats = 3 if len(table.labels) < 1000 else 1
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    return list(folds.split(table.labels, table.labels))


def held_out(risks_of: Callable, table: Table, cache: Path | None) -> tuple[np.ndarray, float]:
    """Every record's risk while it was held out, a row for each repeat, and the CPU seconds."""
    if cache and cache.exists():
        stored = np.load(cache)
        return stored["risks"], float(stored["seconds"])
    folds = splits(table)
    risks = np.empty((len(folds) // FOLDS, len(table.labels)))
    start = time.process_time()
    for index, (train, test) in enumerate(folds):
        risks[index // FOLDS, test] = risks_of(table, train, test)
    seconds = (time.process_time() - start) / len(folds)
    if cache:
        cache.parent.mkdir(parents=True, exist_ok=True)
        np.savez(cache, risks=risks, seconds=seconds)
    return risks, seconds


def measure(name: str, table: Table, cache: Path | None) -> Result:
    """Only the peers are cached, since their results do not change with ours."""
    if name in THEIRS:
        file = cache / f"{table.name}-{name}.npz" if cache else None
        risks, seconds = held_out(partial(peer_risks, name), table, file)
    else:
        risks, seconds = held_out(partial(our_risks, name), table, None)
    return judged(risks, seconds, table)


def judged(risks: np.ndarray, seconds: float, table: Table) -> Result:
    """The figures of held-out risks, averaged over the repeats."""
    labels = table.labels.to_numpy()
    # A forest's risk of exactly 0 would otherwise cost it 36 for one record.
    loss = np.mean([log_loss(labels, row.clip(1e-6, 1 - 1e-6)) for row in risks])
    return Result(np.mean([roc_auc_score(labels, row) for row in risks]), loss, seconds, risks)


def paired_margin(first: Result, second: Result, table: Table) -> float:
    """Half the 95% interval of the difference between two AUCs on the same records (DeLong)."""
    labels, ones = table.labels.to_numpy() == 1, np.ones(len(table.labels))
    gaps = np.mean(
        [
            placements(one, labels, ones) - placements(other, labels, ones)
            for one, other in zip(first.risks, second.risks, strict=True)
        ],
        axis=0,
    )
    return 1.96 * np.sqrt(sum(gaps[side].var() / side.sum() for side in (labels, ~labels)))


def main() -> None:
    """Print the blend against the best peer on each table, then every model's means."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the tables")
    parser.add_argument("--methods", nargs="+", choices=[*OURS, "all"], default=[])
    parser.add_argument("--tables", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--cache", type=Path, help="a folder to keep the peers' results in")
    options = parser.parse_args()
    methods = OURS if "all" in options.methods else options.methods
    names = dict.fromkeys(["blend", WITHOUT_PAIRS, *methods, *THEIRS])
    results: dict[str, list[Result]] = defaultdict(list)

    print("| Table | Size | Blend AUC | Best peer | Difference | Log loss | Best peer's ", end="")
    print("| Depth 1 AUC |\n" + "| --- " * 8 + "|")
    for table in tables(options.data, options.tables):
        row = {name: measure(name, table, options.cache) for name in names}
        for name, result in row.items():
            results[name].append(result)
        blend, best = row["blend"], max(PEERS, key=lambda name: row[name].auc)
        print(
            f"| {table.name} | {table.features.height:,} x {table.features.width} "
            f"| {blend.auc:.3f} | {best} {row[best].auc:.3f} "
            f"| {blend.auc - row[best].auc:+.3f} ± {paired_margin(blend, row[best], table):.3f} "
            f"| {blend.log_loss:.3f} | {min(row[name].log_loss for name in PEERS):.3f} "
            f"| {row[STUMPS].auc:.3f} |",
            flush=True,
        )
    print("\n| Model | Mean AUC | Mean log loss | CPU seconds |\n" + "| --- " * 4 + "|")
    for name, each in results.items():
        auc, loss, seconds = np.mean([result[:3] for result in each], axis=0)
        print(f"| {name} | {auc:.4f} | {loss:.4f} | {seconds * len(each):.1f} |")


if __name__ == "__main__":
    # The peers warn of slow convergence and of coming changes to their defaults.
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        main()
