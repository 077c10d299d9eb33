import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression

from riskward.models.metrics.sample_size import r_squared_at, records_needed
from riskward.models.metrics.wilson import wilson
from riskward.models.study.curves import net_benefits
from riskward.models.study.intervals import Replicates, pseudo_values
from riskward.models.study.metrics import measure


def test_the_metrics_are_scikit_learns():
    random = np.random.default_rng(0)
    logits = random.normal(-1, 1.5, 500).round(1)
    labels, flagged = random.random(500) < expit(logits), logits > -0.5
    expected = {
        "log_loss": reference.log_loss(labels, expit(logits)),
        "brier": reference.brier_score_loss(labels, expit(logits)),
        "ks": stats.ks_2samp(logits[labels], logits[~labels]).statistic,
        "sensitivity": reference.recall_score(labels, flagged),
        "specificity": reference.recall_score(~labels, ~flagged),
        "ppv": reference.precision_score(labels, flagged),
        "npv": reference.precision_score(~labels, ~flagged),
        "accuracy": reference.accuracy_score(labels, flagged),
        "balanced_accuracy": reference.balanced_accuracy_score(labels, flagged),
        "f1": reference.f1_score(labels, flagged),
    }
    found = measure(labels, logits, flagged)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_calibration_finds_a_known_shift_and_stretch():
    random = np.random.default_rng(0)
    logits = random.normal(-2, 1, 40_000)
    labels = random.random(len(logits)) < expit(logits)
    shifted, stretched = (measure(labels, each, labels) for each in (logits - 0.7, 2 * logits))
    assert shifted["calibration_intercept"] == pytest.approx(0.7, abs=0.05)
    assert shifted["observed_expected"] > 1.6
    assert stretched["calibration_slope"] == pytest.approx(0.5, abs=0.03)


def test_net_benefit_by_hand():
    labels = np.array([1, 1, 0, 0, 1, 0, 0, 0, 0, 0], dtype=bool)
    risks = np.array([0.9, 0.5, 0.4, 0.2, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1])
    [point] = net_benefits(labels, risks, [0.2])
    assert point == pytest.approx((0.2, 2 / 10 - 2 / 10 / 4, 3 / 10 - 7 / 10 / 4))


def test_fifty_repeats_are_not_taken_for_fifty_times_the_records():
    folds = np.array([0.70, 0.75, 0.80, 0.72, 0.78])
    once, often = (
        Replicates(0.75, np.tile(folds, repeats), overlap=1 / 4).estimate() for repeats in (1, 50)
    )
    assert once.upper - 0.75 == pytest.approx(2.776 * folds.std(ddof=1) * 0.45**0.5, rel=1e-3)
    assert often.upper - 0.75 > 1.96 * folds.std() / 4**0.5


def test_the_jackknife_of_a_mean_gives_each_blocks_own():
    blocks = np.array([1.0, 4.0, 7.0])
    assert pseudo_values(4, (blocks.sum() - blocks) / 2).tolist() == blocks.tolist()


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_wilsons_interval_is_scipys(hits):
    expected = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    assert wilson(hits / 20, 20)[1:] == pytest.approx(tuple(expected))


def test_three_folds_are_enough_to_tell_a_clear_signal_from_chance(study, checkups):
    found = study(checkups(), "--folds", 3)
    assert 0.5 < found["methods"][0]["auc_lower"] < found["methods"][0]["auc"] - 0.05


def test_observed_over_expected_is_no_surer_than_the_count_of_positives(study, checkups):
    found = study(checkups())
    [method] = found["methods"]
    binomial = 1.96 * (1 / found["positives"] - 1 / found["records"]) ** 0.5
    assert method["observed_expected_upper"] - method["observed_expected"] > 0.75 * binomial


def test_rileys_worked_example_needs_662_records():
    assert records_needed(parameters=24, prevalence=0.174, r_squared=0.288) == 662


def test_r_squared_from_an_auc_is_that_of_a_simulation():
    labels = np.arange(100_000) < 20_000
    scores = np.random.default_rng(0).normal(2**0.5 * stats.norm.ppf(0.8) * labels)[:, None]
    risks = LogisticRegression().fit(scores, labels).predict_proba(scores)
    gain = reference.log_loss(labels, [0.2] * len(labels)) - reference.log_loss(labels, risks)
    assert r_squared_at(0.8, 0.2) == pytest.approx(1 - np.exp(-2 * gain), abs=0.005)
