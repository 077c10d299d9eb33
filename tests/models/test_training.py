import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from pydantic import ValidationError
from sklearn.metrics import log_loss, roc_auc_score

from riskward.config.model import MIN_PER_CLASS, ModelSettings
from riskward.errors import InputError
from riskward.models.data.folds import assign_folds
from riskward.models.scorecard.scoring import score
from riskward.models.selection import screening
from riskward.types.scorecard import Bounds, Scorecard
from riskward.types.terms.number import NumberTerm


def risks(model, frame):
    return score(model.scorecard, model.cuts, frame)["risk"].to_numpy()


def test_risks_are_probabilities_on_fresh_records(method, clinic, trained):
    frame, y, _ = clinic(3000)
    model = trained(frame, y, method=method)
    fresh, _, truth = clinic(20000, seed=1)
    given = risks(model, fresh)
    assert risks(model, frame).mean() == pytest.approx(y.mean(), abs=1e-9)
    for fifth in np.array_split(np.argsort(given), 5):
        assert given[fifth].mean() == pytest.approx(truth[fifth].mean(), abs=0.04)
    assert model.validation.auc > 0.75
    assert model.validation.auc == pytest.approx(roc_auc_score(y, model.held_out_risks))
    assert model.validation.log_loss == pytest.approx(log_loss(y, model.held_out_risks))


@pytest.mark.parametrize("imbalance", ["priors", "undersample", "smote"])
def test_rebalancing_changes_the_fit_and_not_the_mean_risk(imbalance, clinic, trained):
    frame, y, _ = clinic(1000)
    given = risks(trained(frame, y, imbalance=imbalance), frame)
    assert given.mean() == pytest.approx(y.mean())
    assert abs(given - risks(trained(frame, y), frame)).max() > 0.01


def test_the_blend_learns_the_bends_that_a_straight_line_misses(clinic, trained):
    frame, y, _ = clinic(3000)
    fresh, _, truth = clinic(5000, seed=1)
    blend, line = trained(frame, y), trained(frame, y, method="logistic")
    assert abs(risks(blend, fresh) - truth).mean() < 0.7 * abs(risks(line, fresh) - truth).mean()
    assert sum(blend.members.values()) == pytest.approx(1)
    assert min(blend.members.values()) >= 0
    assert blend.selected[0] == "age"


def test_weights_undo_a_biased_choice_of_whom_to_test(method, clinic, trained):
    frame, y, _ = clinic(12000)
    older = frame["age"].to_numpy() > 50
    chance = np.where((y == 1) & older, 1, 0.25)
    tested = np.random.default_rng(1).random(len(y)) < chance
    model = trained(frame.filter(tested), y[tested], weights=1 / chance[tested], method=method)
    unbiased = risks(trained(frame, y, method=method), frame)
    for group in older, ~older:
        assert risks(model, frame)[group].mean() == pytest.approx(unbiased[group].mean(), abs=0.02)


def test_only_the_ratios_of_weights_matter(clinic, trained):
    frame, y, _ = clinic(300)
    heavy = trained(frame, y, weights=np.full(300, 50.0))
    np.testing.assert_allclose(risks(heavy, frame), risks(trained(frame, y), frame), atol=1e-6)


@pytest.mark.parametrize("name", ["blend", "naive-bayes", "prfs-fpusab"])
def test_noise_is_reported_as_noise(name, trained):
    noise = np.random.default_rng(0).normal(size=(12, 90, 30))
    found = [trained(pl.DataFrame(X), np.arange(90) < 20, method=name).validation for X in noise]
    assert np.mean([each.auc for each in found]) == pytest.approx(0.5, abs=0.08)
    assert sum(each.auc_lower < 0.5 < each.auc_upper for each in found) >= 11


def test_a_returning_person_cannot_flatter_the_figures(trained):
    persons = np.arange(100).repeat(4)
    random = np.random.default_rng(0)
    frame = pl.DataFrame(random.normal(size=(100, 30))[persons] + random.normal(0, 0.01, (400, 30)))
    assert trained(frame, persons < 30).validation.auc_lower > 0.6
    assert trained(frame, persons < 30, persons).validation.auc_lower < 0.5


def test_folds_are_stratified_and_keep_each_person_together():
    random = np.random.default_rng(0)
    persons, y = random.integers(-500, 500, 3000) * 10**9, random.random(3000) < 0.05
    folds = assign_folds(y, persons, 5)
    assert len(set(zip(persons, folds, strict=True))) == len(set(persons))
    assert np.ptp(np.bincount(folds, y)) <= 3
    assert np.ptp(np.bincount(folds)) <= 20


def test_the_smallest_separable_table_gives_no_certainty(method, trained):
    y = np.arange(2 * MIN_PER_CLASS) % 2
    frame = pl.DataFrame({"marker": 10 * y + np.linspace(0, 1, len(y)), "flag": 1.0 * y})
    model = trained(frame, y, method=method)
    given = risks(model, frame)
    assert 0.001 < given[y == 0].min() <= given[y == 0].max() < 0.2
    assert 0.8 < given[y == 1].min() <= given[y == 1].max() < 0.999
    assert model.validation.auc_lower < 0.95 < model.validation.auc


def test_useless_features_are_left_out_with_the_reason(method, clinic, trained):
    frame, y, _ = clinic(200)
    useless = pl.DataFrame(
        {
            "constant": [1.0] * 200,
            "id-like": [f"p{row}" for row in range(200)],
            "empty": pl.Series([None] * 200, dtype=pl.String),
        }
    )
    left_out = trained(frame.hstack(useless), y, method=method).left_out
    assert (left_out["constant"], left_out["id-like"]) == ("constant", "id-like")
    assert left_out["empty"] in ("too few values", "often missing")
    for nothing in useless, pl.DataFrame():
        model = trained(nothing, y, method=method)
        assert model.scorecard.terms == ()
        np.testing.assert_allclose(risks(model, useless), np.full(200, y.mean()))


def test_only_a_method_that_fills_drops_an_optional_panel(clinic, trained):
    frame, y, _ = clinic(600)
    frame = frame.with_columns(pl.when(pl.row_index() % 2 == 0).then("age").alias("age"))
    assert trained(frame, y, method="logistic").left_out["age"] == "often missing"
    assert "age" not in trained(frame, y, method="logistic", max_missing=0.6).left_out
    assert "age" not in trained(frame, y).left_out


def test_pruning_keeps_the_preferred_twin(clinic, trained):
    frame, y, _ = clinic(300)
    frame = frame.with_columns(days=pl.col("age") * 365)
    for kept, dropped in ("age", "days"), ("days", "age"):
        model = trained(frame, y, max_correlation=0.8, prefer=(kept,))
        assert model.left_out == {dropped: "correlated"}


def test_selection_by_setting_narrows_any_method(clinic, trained):
    frame, y, _ = clinic(2000)
    model = trained(frame, y, selection="backward", criterion="mahalanobis", n_features=2)
    assert model.selected == ("age", "crp")
    assert {term.name for term in model.scorecard.terms} == {"age", "crp"}
    assert model.left_out["noise"] == "not selected"


def test_terms_are_centred_compact_and_level_beyond_the_bounds(method, clinic, trained):
    frame, y, _ = clinic(1000)
    model = trained(frame, y, bounds={"age": Bounds(30, 70)}, method=method)
    terms = model.scorecard.terms
    for term in terms:
        alone = score(Scorecard(0, (term,)), model.cuts, frame)
        assert alone["logit"].mean() == pytest.approx(0, abs=1e-9)
    assert sum(term.importance for term in terms) == pytest.approx(1)
    assert max(len(term.pieces) for term in terms if isinstance(term, NumberTerm)) <= 18
    clipped = frame.with_columns(pl.col("age").clip(30, 70))
    np.testing.assert_allclose(risks(model, frame), risks(model, clipped), atol=1e-12)


def test_a_wide_table_keeps_its_few_real_features_on_top(trained):
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 120))
    y = X[:, 70] + X[:, 119] ** 2 + random.logistic(size=600) > 2
    terms = trained(pl.DataFrame(X), y).scorecard.terms
    assert {term.name for term in terms[:2]} == {"column_70", "column_119"}


def test_beyond_the_limit_only_the_strongest_features_are_fitted(clinic, trained, monkeypatch):
    monkeypatch.setattr(screening, "MAX_FEATURES", 2)
    model = trained(*clinic(2000)[:2])
    assert {term.name for term in model.scorecard.terms} == {"age", "crp"}


def test_the_same_records_give_the_same_model_and_a_few_more_a_close_one(clinic, trained):
    frame, y, _ = clinic(4040)
    today, again = trained(frame[:4000], y[:4000]), trained(frame[:4000], y[:4000])
    assert (today.scorecard, today.cuts) == (again.scorecard, again.cuts)
    tiers = [
        score(model.scorecard, model.cuts, frame)["tier"] for model in (today, trained(frame, y))
    ]
    assert (tiers[0] != tiers[1]).mean() < 0.03


def test_one_class_is_refused_with_what_is_needed(clinic, trained):
    with pytest.raises(InputError, match="10 people with a positive result"):
        trained(clinic(50)[0], np.zeros(50))


def test_an_unknown_method_is_refused_with_the_known_ones():
    with pytest.raises(ValidationError, match="prfs-fpusab"):
        ModelSettings(method="forest")


def test_a_night_trains_without_scikit_learn_scipy_or_the_study():
    code = (
        "import sys, riskward.models.training.train, riskward.models.methods.blend;"
        "print({'sklearn', 'scipy', 'riskward.config.study'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
