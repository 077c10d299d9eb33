import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from riskward.config.model import ModelSettings
from riskward.errors import SettingsError
from riskward.models import (
    AsymmetricBagging,
    CalibratedScorecard,
    NaiveBayes,
    PredictionRiskSelector,
    RiskBlend,
    SequentialSelector,
)
from riskward.models.scorecard.scoring import score
from riskward.types.scorecard import Cuts

SCORECARDS = [
    NaiveBayes(),
    AsymmetricBagging(),
    AsymmetricBagging(sampler="farthest", select="prediction_risk"),
    RiskBlend(),
    CalibratedScorecard(ModelSettings(method="logistic")),
    CalibratedScorecard(ModelSettings(method="naive-bayes")),
]
SELECTORS = [
    SequentialSelector(),
    SequentialSelector(2, "union", "mahalanobis"),
    PredictionRiskSelector(),
]


@parametrize_with_checks(
    [*SCORECARDS[:5], *SELECTORS, AsymmetricBagging(SVC(), n_bags=3, voting="hard")]
)
def test_scikit_learns_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "model", SCORECARDS + [make_pipeline(each, NaiveBayes()) for each in SELECTORS], ids=repr
)
def test_units_names_and_order_of_columns_do_not_matter(model, clinic):
    frame, y, _ = clinic(400)
    changed = frame.with_columns(pl.col("age") * 365.25 + 1e6, pl.col("crp") * 1e-9)
    changed = changed.select(changed.columns[::-1]).rename(lambda name: name[::-1])
    np.testing.assert_allclose(
        clone(model).fit(changed, y).predict_proba(changed),
        clone(model).fit(frame, y).predict_proba(frame),
        atol=1e-5,
    )


@pytest.mark.parametrize("model", SCORECARDS, ids=repr)
def test_the_scorecard_gives_the_fitted_models_risks(model, clinic):
    frame, y, _ = clinic(400)
    model = clone(model).fit(frame, y)
    fresh = clinic(400, seed=1)[0].with_columns(pl.col("branch").replace("west", "south"))
    fresh = pl.concat([fresh, frame, frame.clear(1), frame.with_columns(pl.col("age") * 3)])
    stored = score(model.scorecard(frame), Cuts(0.1, 0.3), fresh)
    np.testing.assert_allclose(stored["risk"], model.predict_proba(fresh)[:, 1], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("estimator", "complaint"),
    [
        (NaiveBayes(priors=[0.5, 0.6]), "sum to 1"),
        (NaiveBayes(var_smoothing=-1), "negative"),
        (AsymmetricBagging(sampler="nearest"), "farthest"),
        (AsymmetricBagging(n_bags=0), "whole number"),
        (SequentialSelector(direction="sideways"), "union"),
        (SequentialSelector(n_features=0.5), "whole number"),
    ],
    ids=repr,
)
def test_a_bad_parameter_is_refused_with_the_fix(estimator, complaint, clinic):
    with pytest.raises(ValueError, match=complaint):
        estimator.fit(*clinic(100)[:2])


def test_an_infinite_value_is_refused(clinic):
    frame, y, _ = clinic(100)
    frame = frame.with_columns(pl.col("crp").fill_null(np.inf))
    for features in frame, frame.drop("branch").to_numpy():
        with pytest.raises(ValueError, match="infinity"):
            NaiveBayes().fit(features, y)


def test_a_preferred_name_that_is_no_feature_is_refused(clinic):
    with pytest.raises(SettingsError, match='Did you mean "age"'):
        CalibratedScorecard(ModelSettings(prefer=("agee",))).fit(*clinic(100)[:2])


def test_a_bagged_vote_has_no_scorecard(clinic):
    frame, y, _ = clinic(100)
    model = AsymmetricBagging().fit(frame, y)
    model.set_params(estimator=DecisionTreeClassifier()).fit(frame.drop("branch"), y)
    with pytest.raises(TypeError, match="soft voting over naive Bayes"):
        model.scorecard(frame.drop("branch"))
