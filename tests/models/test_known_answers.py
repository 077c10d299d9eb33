import numpy as np
import polars as pl
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline

from riskward.models import NaiveBayes, PredictionRiskSelector, SequentialSelector
from riskward.models.training.tiers import youden_threshold


def test_naive_bayes_on_five_rows():
    model = NaiveBayes().fit([[1, 2], [3, 4], [5, 6], [7, 8], [9, 10]], [0, 0, 0, 1, 1])
    assert model.predict([[5, 5]]) == [0]
    np.testing.assert_allclose(model.theta_, [[3, 4], [8, 9]])
    np.testing.assert_allclose(model.var_, [[8 / 3, 8 / 3], [1, 1]])


@pytest.mark.parametrize("priors", [None, [0.9, 0.1]])
def test_unsmoothed_naive_bayes_is_gaussian_nb(priors):
    X, y = load_breast_cancer(return_X_y=True)
    weights = np.random.default_rng(0).uniform(0.5, 3, len(y))
    ours = NaiveBayes(var_smoothing=0, priors=priors).fit(X, y, weights)
    theirs = GaussianNB(var_smoothing=0, priors=priors).fit(X, y, weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=0, atol=1e-9)


def test_with_even_classes_a_category_gets_laplace_smoothing():
    codes, y = np.random.default_rng(0).integers(4, size=(40, 1)), np.arange(40) % 2
    frame = pl.DataFrame(codes).cast(pl.String)
    expected = CategoricalNB(alpha=1).fit(codes, y).predict_proba(codes)
    np.testing.assert_allclose(NaiveBayes().fit(frame, y).predict_proba(frame), expected)


def test_a_missing_value_or_a_new_level_adds_no_term(clinic):
    frame, y, _ = clinic(300)
    emptied = frame.with_columns(crp=pl.lit(None, pl.Float64), branch=pl.lit("south"))
    rest = frame.drop("crp", "branch")
    np.testing.assert_allclose(
        NaiveBayes().fit(frame, y).predict_proba(emptied),
        NaiveBayes().fit(rest, y).predict_proba(rest),
    )


def test_naive_bayes_on_six_tumour_features():
    data = load_breast_cancer()
    worst = [
        f"worst {name}" for name in ("perimeter", "concave points", "area", "radius", "texture")
    ]
    X = data.data[:, np.isin(data.feature_names, [*worst, "mean concave points"])]
    X_train, X_test, y_train, y_test = train_test_split(
        X, data.target, test_size=0.2, random_state=1
    )
    right = NaiveBayes().fit(X_train, y_train).predict(X_test) == y_test
    assert (right.sum(), len(right)) == (109, 114)


def test_naive_bayes_on_the_h_pylori_simulation():
    random = np.random.default_rng(42)
    normals = [(50, 12), (24, 4), (6.5, 1.8), (140, 15), (70, 25), (15, 8)]
    X = np.column_stack(
        [*(random.normal(*n, 2000) for n in normals), random.binomial(1, 0.5, 2000)]
    )
    y = random.binomial(1, 1 / (1 + np.exp(1 - X @ [0.01, 0, 0.05, -0.02, 0.03, -0.1, 0.2])))
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, random_state=42, stratify=y
    )
    model = NaiveBayes().fit(X_train, y_train)
    risks = model.predict_proba(X_test)[:, 1]
    assert round(y.mean(), 2) == 0.14
    assert round(model.score(X_test, y_test), 3) == 0.865
    assert round(roc_auc_score(y_test, risks), 3) == 0.747
    assert round(youden_threshold(risks, y_test == 1, np.ones(600)), 3) == 0.166


@pytest.mark.parametrize(
    "selector",
    [
        SequentialSelector(),
        SequentialSelector(5, "backward"),
        SequentialSelector(5, "union", "mahalanobis"),
        PredictionRiskSelector(),
    ],
    ids=repr,
)
def test_no_selector_finds_anything_in_noise(selector):
    y = np.arange(90) < 20
    pipeline = make_pipeline(selector, NaiveBayes())
    noise = np.random.default_rng(0).normal(size=(12, 90, 30))
    aucs = [cross_val_score(pipeline, X, y, cv=3, scoring="roc_auc") for X in noise]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.07)
