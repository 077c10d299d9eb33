import re
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import riskward
from riskward.config.methods import DEFAULT_METHODS, METHODS, REBALANCINGS, SELECTORS
from riskward.models.estimators import baseline
from riskward.models.learners import boosting
from riskward.models.selection import tolerance
from riskward.models.training import crossfit


def by_name(found):
    return {method["name"]: method for method in found["methods"]}


@pytest.mark.trial
def test_the_default_study_prints_five_methods_with_intervals(site, command, checkups):
    records = checkups(120).select("age", "hgb", "infected")
    output = command("study", site.file(records), "--outcome", "infected", "--jobs", 1)
    assert "5-fold cross-validation, 3 repeats" in output
    rows = [line for line in output.splitlines() if line.split("  ")[0] in DEFAULT_METHODS]
    assert len(rows) == 3 * 5
    assert all(row.count(" to ") >= 2 for row in rows)
    assert re.search(r"Most important in \S+: (hgb|age)", output)


def test_every_figure_in_the_json_lies_in_its_interval(study, checkups):
    found = study(checkups(labelled=0.9), "--methods", "logistic,forward+naive-bayes")
    assert (found["records"], found["records_without_result"]) == (360, 40)
    logistic, selecting = found["methods"]
    names = [key.removesuffix("_lower") for key in selecting if key.endswith("_lower")]
    assert {"auc", "log_loss", "brier", "ks", "ppv", "calibration_slope", "auc_gain"} < {*names}
    assert all(selecting[f"{n}_lower"] < selecting[n] < selecting[f"{n}_upper"] for n in names)
    assert selecting["auc_gain"] == pytest.approx(selecting["auc"] - logistic["auc"])
    assert selecting["selected"]["hgb"] == 1
    assert logistic["selected"] is logistic["auc_gain"] is None
    assert logistic["true_positives"] + logistic["false_negatives"] == found["positives"]


def test_means_by_class_are_those_of_the_file(study, checkups):
    records = checkups()
    features = {feature["name"]: feature for feature in study(records)["features"]}
    positives = records.filter(infected=1)
    assert features["hgb"]["positive"] == pytest.approx(
        {"mean": positives["hgb"].mean(), "sd": positives["hgb"].std()}
    )
    assert features["sex"]["positive"]["levels"]["F"] == pytest.approx(
        (positives["sex"] == "F").mean()
    )
    assert sum(feature["importance"] for feature in features.values()) == pytest.approx(1)


def test_cells_are_cleaned_as_a_night_cleans_them(study, checkups):
    records = checkups()
    messy = records.with_columns(
        hgb=pl.format("{} H", "hgb"),
        infected=pl.col("infected").replace_strict({0: "阴性", 1: "阳性"}),
    )
    assert study(messy)["methods"] == study(records)["methods"]


def test_units_names_and_the_order_of_rows_and_columns_change_nothing(study, checkups):
    records = checkups().drop("id")
    disguised = records.reverse().select("infected", "wbc", hb=pl.col("hgb") / 10, s="sex", a="age")
    plain, again = (
        study(each, "--methods", "forward+naive-bayes")["methods"][0]
        for each in (records, disguised)
    )
    for metric in ("auc", "log_loss", "sensitivity"):
        assert again[metric] == pytest.approx(plain[metric], abs=1e-6)


@pytest.mark.trial
def test_two_processes_give_the_figures_of_one(study, checkups):
    assert study(checkups(), "--jobs", 2) == study(checkups())


def test_python_gives_what_the_command_gives(study, checkups):
    found = riskward.study(checkups(), outcome="infected", methods="naive-bayes", repeats=1, jobs=1)
    assert found.leader.metrics["auc"].value == study(checkups())["methods"][0]["auc"]


@pytest.mark.trial
def test_all_runs_every_model_and_step_and_skips_what_is_too_large(study, checkups, monkeypatch):
    monkeypatch.setattr(baseline, "MAX_FOR_SVM", 50)
    monkeypatch.setattr(boosting, "Grid", lambda grid=boosting.Grid: grid((0.2,), (10,), (4,)))
    monkeypatch.setattr(crossfit, "LARGE", 0)  # Three calibration folds in place of five.
    monkeypatch.setattr(tolerance, "REPEATS", 1)
    options = ["--split", "holdout", "--n-bags", 3]
    found = study(checkups(200).select("age", "hgb", "infected"), "--methods", "all", *options)
    assert [each["name"] for each in found["skipped"]] == ["svm", "weighted-svm"]
    assert "up to 50 records" in found["skipped"][0]["reason"]
    parts = {part for name in by_name(found) for part in name.split("+")}
    everything = {*METHODS, *SELECTORS, *REBALANCINGS, "pruned"}
    assert parts == everything - {"svm", "weighted-svm"}
    assert np.median([method["auc"] for method in found["methods"]]) > 0.65
    assert by_name(found)["prfs-fpusab-svm"]["selected"]["hgb"] > 0
    assert "up to 50 records" in study(checkups(200), "--methods", "all,svm", *options, status=2)


def test_the_help_lists_every_model_and_step(command):
    words = command("study", "--help").replace(",", " ").split()
    assert {*METHODS, *SELECTORS, *REBALANCINGS} < {*words}


def test_an_option_of_a_step_adds_that_step(study, checkups):
    records = checkups().with_columns(pcv=pl.col("hgb") * 0.3 + pl.col("wbc"))
    [method] = study(records, "--prefer", "pcv", "--prior", 0.4)["methods"]
    assert method["name"] == "pruned+priors+naive-bayes"
    assert (method["selected"]["pcv"], method["selected"]["hgb"]) == (1, 0)


def test_fill_and_scale_reach_the_models(study, checkups):
    records = checkups(200).with_columns(hgb=pl.when(pl.col("age") % 5 > 0).then("hgb"))
    losses = [
        study(records, "--methods", "svm", "--split", "holdout", *option)["methods"][0]["log_loss"]
        for option in ([], ["--fill", "median"], ["--scale", "min-max"])
    ]
    assert len(set(losses)) == 3


def test_a_fixed_threshold_is_used_as_given(study, checkups):
    [method] = study(checkups(), "--threshold", 0.999)["methods"]
    assert (method["threshold"], method["sensitivity"], method["ppv"]) == (0.999, 0, None)


def test_a_temporal_split_tests_on_what_follows_and_shows_a_change(study, checkups):
    days = [date(2025, 1, 1) + timedelta(row // 4) for row in range(800)]
    records = checkups(800).with_columns(day=pl.Series(days))
    flipped = pl.when(pl.col("day") >= date(2025, 5, 21)).then(1 - pl.col("infected"))
    found = study(
        records.with_columns(infected=flipped.otherwise("infected")), "--split", "temporal"
    )
    assert (found["design"]["test_from"], found["design"]["tested"]) == ("2025-05-21", 240)
    assert found["methods"][0]["auc_upper"] < 0.5
    assert found["methods"][0]["observed_expected_lower"] > 1
    assert study(records, "--test-from", "2025-06-30")["design"]["tested"] == 80


def test_a_temporal_split_trains_on_no_result_that_had_yet_to_come(study, checkups):
    days = pl.Series([date(2025, 1, 1) + timedelta(row // 4) for row in range(400)])
    came = pl.when(pl.row_index() % 2 == 0).then(days + timedelta(10))
    records = checkups(400).with_columns(day=days, result_date=came)
    first = date(2025, 3, 12)
    late = (pl.col("day") < first) & (pl.col("result_date") >= first)
    found, without = (study(each, "--test-from", first) for each in (records, records.remove(late)))
    assert (found["design"]["late"], without["design"]["late"]) == (20, 0)
    assert found["methods"][0]["auc"] == pytest.approx(without["methods"][0]["auc"])


def test_a_leak_is_left_out_and_named_unless_it_is_kept(study, checkups):
    records = checkups().with_columns(titre=pl.col("wbc") + 100 * pl.col("infected"))
    found, kept = study(records), study(records, "--keep", "titre")
    assert found["methods"] == study(checkups())["methods"]
    assert ("leak", "titre") in [(w["kind"], w["subject"]) for w in found["warnings"]]
    assert kept["methods"][0]["auc"] == 1 > kept["methods"][0]["auc_lower"]
    assert (kept["warnings"][0]["severity"], kept["warnings"][0]["subject"]) == ("action", "titre")


def test_a_high_ks_few_positives_and_unfilled_features_each_earn_a_note(study, checkups):
    records = checkups(80).with_columns(
        wbc=pl.col("wbc") + 4.5 * pl.col("infected"),
        age=pl.when(pl.col("age") % 2 == 0).then("age"),
    )
    notes = {w["kind"]: w["message"] for w in study(records, "--methods", "logistic")["warnings"]}
    assert "KS" in notes["leak"]
    assert "Riley" in notes["sample_size"]
    assert "age" in notes["missingness"]
    assert study(checkups(1000))["warnings"] == []


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--methods", "logistc"], 'Did you mean "logistic"?'),
        (["--methods", "forward"], "forward+naive-bayes"),
        (["--methods", "forward+backward+svm"], "two steps of one kind"),
        (["--methods", ","], "--methods"),
        (["--folds", 1], "--folds"),
        (["--threshold", "nan"], "--threshold"),
        (["--n-bags", 0], "--n-bags"),
        (["--test-from", "yesterday"], "--test-from"),
        (["--split", "holdout", "--folds", 3], "--folds has no part"),
        (["--split", "temporal"], "--date"),
        (["--test-share", 0.02], "--test-share"),
        (["--folds", 20], "Lower --folds"),
        (["--prefer", "hbg"], 'Did you mean "hgb"?'),
        (["--outcome", "infected", "--outcome", "sex=F"], "one outcome"),
        (["--outcome", "age>=78"], "needs 10 people with each result"),
        (
            [word for name in ("age", "sex", "hgb", "wbc") for word in ("--ignore", name)],
            "No column",
        ),
        (["--report", "no/such/folder/page.html"], "cannot write"),
    ],
)
def test_a_bad_call_is_refused_with_the_fix(options, says, study, checkups):
    assert says in study(checkups(50), *options, status=2)


def test_a_report_never_replaces_the_records(site, study, checkups):
    file = site.file(checkups())
    assert ".html" in study(file, "--report", file, status=2)
    assert pl.read_csv(file).equals(checkups())
