import builtins

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from riskward.config.methods import BASELINES
from riskward.errors import RefusedError
from riskward.models import (
    Baseline,
    CorrelationPruner,
    GaussianBayes,
    ToleranceSelector,
    TunedLightGBM,
)
from riskward.models.data.folds import assign_folds, splits

SMALL_GRID = TunedLightGBM(learning_rate=(0.3,), n_estimators=(5, 10), num_leaves=(4,))
CLASSIFIERS = [
    GaussianBayes(),
    GaussianBayes(covariance="separate"),
    SMALL_GRID,
    *(Baseline(name, n_bags=3) for name in BASELINES),
]
SELECTORS = [ToleranceSelector(rounds=2, repeats=1), CorrelationPruner()]


@pytest.mark.parametrize("estimator", CLASSIFIERS + SELECTORS, ids=repr)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks_pass(estimator):
    check_estimator(estimator)


def disguised(features):
    """The same columns in other units, under other names, in another order."""
    rescaled = features.with_columns(
        pl.col("hgb") / 10, pl.col("age") * 365.25, pl.col("crp") * 1e-9, pl.col("children") * 0.1
    )
    return rescaled.select(features.columns[::-1]).rename(str.upper)


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=repr)
def test_a_model_learns_and_its_risks_ignore_units_names_and_order(estimator, patients):
    (features, labels), (new, results) = patients(), patients(1000, seed=1)
    risks = clone(estimator).fit(features, labels).predict_proba(new)[:, 1]
    again = clone(estimator).fit(disguised(features), labels).predict_proba(disguised(new))[:, 1]
    assert roc_auc_score(results, risks) > 0.65
    np.testing.assert_allclose(again, risks, atol=1e-6)


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_a_selection_ignores_units_names_and_order(selector, patients):
    features, labels = patients()
    features = features.with_columns(pcv=pl.col("hgb") * 0.3 + pl.col("noise"))
    kept = clone(selector).fit(features, labels).get_feature_names_out()
    again = clone(selector).fit(disguised(features), labels).get_feature_names_out()
    assert "age" in kept
    assert len(kept) < features.width
    assert {name.upper() for name in kept} == set(again)


@pytest.mark.parametrize(
    ("covariance", "reference"),
    [
        ("pooled", LinearDiscriminantAnalysis(solver="lsqr")),
        ("separate", QuadraticDiscriminantAnalysis()),
    ],
)
def test_unshrunk_gaussian_bayes_is_discriminant_analysis(covariance, reference, patients):
    features, labels = patients()
    numbers = features.select("age", "crp", "noise").to_numpy()
    ours = GaussianBayes(covariance, shrinkage=0, var_smoothing=0).fit(numbers, labels)
    expected = reference.fit(numbers, labels).predict_proba(numbers)
    np.testing.assert_allclose(ours.predict_proba(numbers), expected, atol=1e-6)


@pytest.mark.parametrize("covariance", ["pooled", "separate"])
def test_shrinkage_makes_90_rows_by_30_features_work(covariance):
    random = np.random.default_rng(0)
    labels = np.arange(1090) % 9 < 2
    values = random.normal(size=(1090, 30)) + random.normal(size=(1090, 1))
    values[:, :5] += 1.5 * labels[:, None]

    def area(shrinkage):
        model = GaussianBayes(covariance, shrinkage).fit(values[:90], labels[:90])
        return roc_auc_score(labels[90:], model.decision_function(values[90:]))

    assert area(None) > max(0.85, area(0))


def test_the_shrinkage_is_ledoit_and_wolfs():
    random = np.random.default_rng(0)
    labels = np.arange(200) % 2 == 0
    # Values of ±1 give every variance no sampling error, as on a correlation matrix's diagonal.
    half = np.sign(random.normal(size=(50, 8)) + 0.7 * random.normal(size=(50, 1)))
    residuals = np.vstack([half, -half]).repeat(2, axis=0)
    values = residuals + labels[:, None] * np.arange(8) / 8
    theirs = GaussianBayes(shrinkage=ledoit_wolf_shrinkage(residuals), var_smoothing=0)
    np.testing.assert_allclose(
        GaussianBayes(var_smoothing=0).fit(values, labels).decision_function(values),
        theirs.fit(values, labels).decision_function(values),
        atol=1e-6,
    )


def test_only_the_pooled_model_has_a_scorecard(patients):
    features, labels = patients()
    assert GaussianBayes().fit(features, labels).scorecard(features).terms[0].name == "age"
    with pytest.raises(ValueError, match="pooled"):
        GaussianBayes("separate").fit(features, labels).scorecard(features)


def test_the_grid_search_picks_what_scikit_learns_picks(patients):
    from lightgbm import LGBMClassifier

    features, labels = patients(600)
    values = features.select("age", "children").to_numpy()
    grid = {"learning_rate": (0.02, 0.6), "n_estimators": (3, 40), "num_leaves": (2, 16)}
    folds = splits(assign_folds(labels, np.arange(600), 5))
    slow = GridSearchCV(LGBMClassifier(verbose=-1, n_jobs=1), grid, scoring="roc_auc", cv=folds)
    expected = slow.fit(values, labels).best_params_
    assert TunedLightGBM(**grid).fit(values, labels).best_params_ == expected


def test_without_openmp_lightgbm_says_how_to_get_it(patients, monkeypatch):
    real_import = builtins.__import__

    def import_without_openmp(name, *arguments):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return real_import(name, *arguments)

    monkeypatch.setattr(builtins, "__import__", import_without_openmp)
    with pytest.raises(RefusedError, match=r"apt-get install libgomp1.*brew install libomp"):
        SMALL_GRID.fit(*patients())


@pytest.mark.parametrize(("name", "limit"), [("svm", "5,000"), ("prfs-fpusab-svm", "1,000")])
def test_a_kernel_svm_states_its_size_limit(name, limit, patients):
    with pytest.raises(RefusedError, match=f"up to {limit} records"):
        Baseline(name).fit(*patients(5001))


@pytest.mark.parametrize("name", ["svm", "bagging"])
def test_class_weights_find_more_of_the_rarer_class(name, patients):
    (features, labels), (new, results) = patients(), patients(1000, seed=1)
    plain, weighted = (
        Baseline(prefix + name).fit(features, labels).predict(new)[results].mean()
        for prefix in ("", "weighted-")
    )
    assert weighted > plain + 0.1
