"""Nothing that is learned may have seen a test record."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from riskward.config.methods import REBALANCINGS, SELECTORS
from riskward.config.study import StudyOptions
from riskward.models.learners import boosting
from riskward.models.metrics.logistic import expit
from riskward.models.selection import tolerance
from riskward.models.study.recipes import Recipe
from riskward.models.study.testing import run_trial
from riskward.models.study.trials import auc_in, plan_trials
from riskward.models.training import crossfit

OPTIONS = StudyOptions(split="holdout")


def trial_of(name, sample, trial, series=()):
    names = tuple(map(str, range(sample.width)))
    return run_trial(sample, names, trial, Recipe.named(name), OPTIONS, series)


def noise(as_sample, seed):
    values = np.random.default_rng(seed).normal(size=(90, 30))
    return as_sample(pl.DataFrame(values), np.arange(90) < 20)


@pytest.mark.parametrize("step", [*SELECTORS, "pruned"])
def test_every_selector_finds_nothing_in_noise(step, as_sample, monkeypatch):
    monkeypatch.setattr(tolerance, "REPEATS", 1)
    monkeypatch.setattr(crossfit, "LARGE", 0)  # Fewer calibration folds, which move no rank.
    areas = []
    for seed in range(24):
        sample = noise(as_sample, seed)
        [trial] = plan_trials(sample, None, StudyOptions(split="holdout", test_share=0.5))
        logits = trial_of(f"{step}+naive-bayes", sample, trial).logits
        areas.append(auc_in(trial, sample.labels, logits).value)
    assert np.mean(areas) == pytest.approx(0.5, abs=0.07)  # Three standard errors.


@pytest.mark.parametrize(
    "name",
    [
        "pruned+forward+smote+logistic",
        "tolerance+lightgbm",
        "prediction-risk+weighted-svm",
        "blend",
    ],
)
def test_a_test_records_risk_owes_nothing_to_other_test_records(
    name, patients, as_sample, monkeypatch
):
    monkeypatch.setattr(boosting, "Grid", lambda grid=boosting.Grid: grid((0.2,), (5, 20), (4,)))
    sample = as_sample(*patients(150))
    [trial] = plan_trials(sample, None, OPTIONS)
    values, labels = sample.values.copy(), sample.labels.copy()
    values[trial.test[1:], :3] *= 50
    labels[trial.test] ^= True
    tested, spoiled = (
        trial_of(name, each, trial)
        for each in (sample, replace(sample, values=values, labels=labels))
    )
    assert spoiled.logits[0] == pytest.approx(tested.logits[0], abs=1e-12)
    assert spoiled.threshold == tested.threshold


@pytest.mark.parametrize("name", ["prfs-fpusab", "forward+fpusab-svm", "bagging"])
def test_a_series_is_learned_without_the_test_results(name, patients, as_sample):
    sample = as_sample(*patients())
    [trial] = plan_trials(sample, None, OPTIONS)
    flipped = replace(sample, labels=sample.labels ^ np.isin(np.arange(len(sample)), trial.test))
    right, wrong = (
        np.array([step.auc.value for steps in tested.series.values() for step in steps])
        for each in (sample, flipped)
        for tested in [trial_of(name, each, trial, ["bags", "components"])]
    )
    assert right[-1] > 0.6
    np.testing.assert_allclose(wrong, 1 - right)


@pytest.mark.parametrize("split", [["--folds", 5], ["--split", "holdout"]])
def test_a_returning_person_is_never_on_both_sides(split, study):
    """A tree that has seen a person's other visits knows them, though the results are chance."""
    random = np.random.default_rng(0)
    people = pl.DataFrame(random.normal(size=(150, 3))).with_columns(
        who=pl.int_range(150), infected=pl.Series(random.integers(2, size=150))
    )
    visits = pl.concat([people] * 12).with_columns(noise=pl.Series(random.normal(size=1800)))
    grouped, mixed = (
        study(visits, "--methods", "tree", option, "who", *split)["methods"][0]
        for option in ("--person", "--ignore")
    )
    assert grouped["auc_lower"] < 0.5 < grouped["auc_upper"]
    assert mixed["auc"] > 0.9


@pytest.mark.parametrize("model", ["naive-bayes", "linear-bayes", "quadratic-bayes", "tree"])
@pytest.mark.parametrize("step", REBALANCINGS)
def test_a_rebalanced_model_is_calibrated_back_to_the_prevalence(step, model, patients, as_sample):
    sample = as_sample(*patients(2000))
    [trial] = plan_trials(sample, None, OPTIONS)
    risks = expit(trial_of(f"{step}+{model}", sample, trial).logits)
    assert risks.mean() == pytest.approx(sample.prevalence, abs=0.03)


def test_noise_is_called_noise(study):
    records = pl.DataFrame(np.random.default_rng(0).normal(size=(90, 30)))
    found = study(records.with_columns(infected=pl.int_range(90) < 20))
    assert found["warnings"][0]["kind"] == "discrimination"


def test_copied_rows_under_other_ids_do_not_flatter_a_study(study):
    random = np.random.default_rng(0)
    once = pl.DataFrame(random.normal(size=(150, 20)).round(3))
    once = once.with_columns(infected=(random.random(150) < 0.3) * 1)
    found = study(pl.concat([once, once]).with_row_index("id"), "--methods", "tree")
    assert found["methods"][0]["auc"] == pytest.approx(0.5, abs=0.12)


def test_a_vote_has_an_interval_as_narrow_as_its_records_allow(study, checkups):
    records = checkups(500).with_columns(wbc=pl.col("wbc") + 6 * pl.col("infected"))
    [found] = study(records, "--methods", "fpusab-svm")["methods"]
    for rate in ("sensitivity", "specificity"):
        assert found[f"{rate}_lower"] < found[rate] < found[f"{rate}_lower"] + 0.15


def test_a_study_questions_an_outcome_that_its_features_define(study, checkups):
    defined = (pl.col("age") > 65) | (pl.col("hgb") < 125)
    found = study(checkups().with_columns(infected=defined.cast(int)), "--methods", "blend")
    assert (found["warnings"][0]["kind"], found["warnings"][0]["severity"]) == (
        "near_perfect",
        "action",
    )
