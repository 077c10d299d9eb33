"""Each fast path against a slow and plain reference."""

import os
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from riskward.config.model import ModelSettings
from riskward.models import (
    AsymmetricBagging,
    NaiveBayes,
    PredictionRiskSelector,
    SequentialSelector,
)
from riskward.models.data.sample import Sample
from riskward.models.learners.linear import likelihood, ridge
from riskward.models.learners.linear.basis import Basis
from riskward.models.learners.linear.components import Components
from riskward.models.learners.linear.posterior import means_and_variances
from riskward.models.methods import logistic
from riskward.models.metrics.auc import auc, quick_aucs
from riskward.models.preprocessing.clipping import clip, learn_bounds
from riskward.models.scorecard.additive import Curve
from riskward.models.training.calibration import StackedCalibration
from riskward.models.training.crossfit import one_blas_thread

SLOW_BAYES = make_pipeline(NaiveBayes())
"""The same model, hidden from the fast paths."""


def correlated(count, width, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, width)) + random.normal(size=(count, 1))
    return X, X @ random.normal(size=width) / 2 + random.logistic(size=count) > 1


def as_sample(X, y):
    return Sample(X, np.zeros(X.shape[1], int), y, np.ones(len(y)), np.arange(len(y)))


@pytest.mark.parametrize("spread", [0, 1])
def test_auc_counts_ties_and_weights(spread):
    X, y = correlated(200, 5)
    scores, weights = X.T.round() + 0.0, 1 + spread * np.arange(200.0)
    expected = [roc_auc_score(y, row, sample_weight=weights) for row in scores]
    np.testing.assert_allclose(quick_aucs(scores, y, weights), expected)
    np.testing.assert_allclose([auc(row, y, weights) for row in scores], expected)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_selection_picks_what_refitting_picks(direction):
    X, y = correlated(300, 7)
    slow = SequentialFeatureSelector(
        GaussianNB(), n_features_to_select=4, direction=direction, scoring="roc_auc"
    )
    assert list(SequentialSelector(4, direction).fit(X, y).support_) == list(
        slow.fit(X, y).support_
    )


def test_selection_takes_any_estimator_with_categories_and_gaps(clinic):
    frame, y, _ = clinic(300)
    slow = SequentialSelector(3, cv=3, estimator=SLOW_BAYES).fit(frame, y)
    assert SequentialSelector(3, cv=3).fit(frame, y).order_ == slow.order_


def test_the_union_holds_what_either_direction_keeps():
    X, y = correlated(100, 30)[0], np.arange(100) < 40
    forward, backward, union = (
        set(SequentialSelector(4, direction).fit(X, y).order_)
        for direction in ("forward", "backward", "union")
    )
    assert forward != backward
    assert union == forward | backward


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_sweeping_picks_what_inverting_picks(direction):
    X, y = correlated(300, 10)
    gap = X[y].mean(axis=0) - X[~y].mean(axis=0)
    pooled = np.cov(np.vstack([X[y] - X[y].mean(axis=0), X[~y] - X[~y].mean(axis=0)]).T)

    def distance(columns):
        return gap[[*columns]] @ np.linalg.solve(
            pooled[np.ix_([*columns], [*columns])], gap[[*columns]]
        )

    chosen = set() if direction == "forward" else set(range(10))
    while len(chosen) != 4:
        moves = set(range(10)) - chosen if direction == "forward" else chosen
        chosen = max((chosen ^ {column} for column in moves), key=distance)
    assert set(SequentialSelector(4, direction, "mahalanobis").fit(X, y).order_) == chosen


@pytest.mark.parametrize("criterion", ["auc", "mahalanobis"])
@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_selection_finds_the_number_of_features_itself(direction, criterion):
    random = np.random.default_rng(0)
    X = random.normal(size=(4000, 12))
    y = X[:, [2, 5, 9]].sum(axis=1) + random.logistic(size=4000) > 0
    assert sorted(SequentialSelector(None, direction, criterion).fit(X, y).order_) == [2, 5, 9]


def test_prediction_risk_is_the_auc_lost_to_the_mean(clinic):
    frame, y, _ = clinic(300)
    fast = PredictionRiskSelector().fit(frame, y)
    np.testing.assert_allclose(fast.risks_, PredictionRiskSelector(SLOW_BAYES).fit(frame, y).risks_)
    assert list(fast.support_) == list(fast.risks_ > 0)


@pytest.mark.parametrize("options", [{}, {"sampler": "farthest", "select": "prediction_risk"}])
def test_bagged_naive_bayes_is_the_mean_of_its_bags(options, clinic):
    frame, y, _ = clinic(300)
    fast = AsymmetricBagging(n_bags=3, **options).fit(frame, y)
    slow = AsymmetricBagging(SLOW_BAYES, n_bags=3, **options).fit(frame, y)
    np.testing.assert_allclose(fast.bag_logits(frame), slow.bag_logits(frame), atol=1e-9)
    np.testing.assert_allclose(fast.predict_proba(frame), slow.predict_proba(frame), atol=1e-9)


def test_farthest_bags_are_disjoint_and_take_one_record_from_each_band():
    distances = np.arange(1.0, 21)
    X, y = np.r_[distances, -distances, np.zeros(10)][:, None], np.arange(50) >= 40
    bags = AsymmetricBagging(sampler="farthest").fit(X, y).bags_
    assert len(bags) == 4
    assert sorted(np.concatenate([bag[~y[bag]] for bag in bags])) == list(range(40))
    for bag in bags:
        assert y[bag].sum() == 10
        assert sorted((abs(X[bag[~y[bag]], 0]) - 1) // 2) == list(range(10))


def test_the_clipper_is_numpys_quantiles_and_spares_gaps_and_short_scales():
    X, y = correlated(500, 3)
    X[::7, 0], X[:, 1], X[:, 2] = np.nan, np.arange(500) % 10, np.arange(500) % 11
    bounds = learn_bounds(as_sample(X, y), ModelSettings())
    assert list(bounds) == [0, 2]
    np.testing.assert_allclose(bounds[0], np.nanquantile(X[:, 0], [0.005, 0.995]), rtol=1e-14)
    np.testing.assert_array_equal(clip(X, bounds)[:, 0], X[:, 0].clip(*bounds[0]))


@pytest.mark.parametrize("coefficients", [[1, 2, -3], [-9, 0, 1], [0, 2, 0], [7, 0, 0], [0, 0, 0]])
def test_a_limited_curve_is_the_clipped_quadratic(coefficients):
    values = np.linspace(-5, 15, 201)
    expected = np.polyval(coefficients[::-1], values - 4).clip(-2, 2)
    limited = Curve.limited(np.array(coefficients, float), 4.0, 2.0)
    np.testing.assert_allclose(limited(values), expected, atol=1e-12)


def test_calibration_of_many_records_is_logistic_regression_without_negative_weights():
    random = np.random.default_rng(0)
    logits, weights = random.normal(size=(20000, 3)), random.uniform(0.5, 2, 20000)
    y = logits @ [0.3, 0.9, -0.5] + random.logistic(size=20000) > 1
    ours = StackedCalibration.of(logits, y, weights)
    theirs = LogisticRegression(C=1e6).fit(logits[:, :2], y, weights)
    np.testing.assert_allclose(ours.weights, [*theirs.coef_[0], 0], atol=0.005)
    assert ours.intercept == pytest.approx(theirs.intercept_[0], abs=0.005)


@pytest.mark.parametrize("count", [400, 30000])
def test_ridge_on_the_quadratic_is_ridge_logistic_regression(count, monkeypatch):
    monkeypatch.setattr(ridge, "ROUNDS", 1)  # Holds the variances still, for the comparison.
    X, y = correlated(count, 20)
    sample = as_sample(X, y)
    basis = Basis.of(sample, [6] * 20)
    components = Components.of(basis, [3] * 20)
    fit, _, model = ridge.Ridge.over(components, 20).fit_sample(basis, sample)
    design = (components.matrix @ basis.design(X)).T * np.sqrt(model.variances)
    expected = LogisticRegression(solver="newton-cholesky").fit(design, y).predict_proba(design)
    logits = basis.model(fit).logits(X)
    np.testing.assert_allclose(expit(logits), expected[:, 1], atol=0.005)


def test_a_pilot_that_misjudges_rare_levels_does_not_change_the_fit(monkeypatch):
    random = np.random.default_rng(0)
    levels = random.geometric(0.08, size=20000).clip(max=60) - 1
    y = random.normal(scale=2, size=60)[levels] + random.logistic(size=20000) > 1
    sample = replace(as_sample(1.0 * levels[:, None], y), levels=np.array([60]))
    fits = []
    for size in 100, 20000:
        monkeypatch.setattr(ridge, "PILOT", size)
        fits.append(logistic.fit(sample, ModelSettings()).logits(sample.values))
    assert abs(expit(fits[0]) - expit(fits[1])).mean() < 0.002


def test_a_drawn_curvature_gives_the_fit_of_all_records_even_for_rare_flags(monkeypatch):
    X, y = correlated(20000, 12)
    for column in range(6):
        X[:, column] = np.arange(20000) % 997 == column
        y[np.flatnonzero(X[:, column])[::2]] = column % 2
    exact = logistic.fit(as_sample(X, y), ModelSettings()).logits(X)
    monkeypatch.setattr(likelihood, "CHEAP_WIDTH", 4)
    assert 0 < abs(exact - logistic.fit(as_sample(X, y), ModelSettings()).logits(X)).max() < 0.05


def test_the_ridge_solves_exactly_on_many_records_of_nearly_collinear_columns():
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 1)) + 0.01 * random.normal(size=(300, 200))
    sample = Sample(values, np.zeros(200, int), values[:, 0] > 0, np.ones(300), np.arange(300))
    model = ridge.Ridge.over(Components.of(Basis.of(sample, [1] * 200), [0] * 200), 200)
    hessian = 1000 * values.T @ values
    sizes = random.normal(size=200)
    linear = hessian @ sizes + sizes / model.variances
    np.testing.assert_allclose(model._solved(hessian, linear, sparse=False)[0], sizes, atol=1e-6)


@pytest.mark.parametrize("size", [0, 1, 64, 65, 301])
@pytest.mark.parametrize("first_precision", [1, -1e4])
def test_means_and_variances_are_those_of_the_inverse(size, first_precision):
    """Also of a matrix that is not positive definite, and so has no Cholesky factor."""
    X, _ = correlated(1000, size)
    precision, linear = X.T @ X + np.diag(np.where(np.arange(size), 1, first_precision)), X[0]
    means, variances = means_and_variances(precision, linear)
    assert np.allclose(means, np.linalg.solve(precision, linear), rtol=1e-9, atol=1e-14)
    assert np.allclose(variances, np.linalg.inv(precision).diagonal(), rtol=1e-9, atol=0)


def test_a_splines_columns_rise_by_one_between_its_knots():
    values = np.append(np.random.default_rng(0).lognormal(5, 1, 500), np.nan)
    basis = Basis.of(as_sample(values[:, None], values > 150), [12])
    [spline] = basis.features
    filled = np.nan_to_num(values, nan=spline.median)
    expected = [
        np.interp(filled, ends, [0, 1]) - np.interp(spline.median, ends, [0, 1])
        for ends in pairwise(spline.knots)
    ]
    assert np.allclose(basis.design(values[:, None])[1:-1], expected, atol=1e-5)


def test_a_fit_within_a_night_still_knows_how_many_cores_it_has():
    with threadpool_limits(2), one_blas_thread() as outside, one_blas_thread() as inside:
        assert inside == outside == min(2, os.cpu_count())
    with threadpool_limits(1), one_blas_thread() as later:
        assert later == 1
