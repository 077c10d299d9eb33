"""What `--out` writes can be reproduced by other tools, and describes the methods that were run."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import riskward
from riskward.config.study import StudyOptions
from riskward.errors import InputError, SettingsError
from riskward.jobs.study.comparison import compare_methods
from riskward.models.data.encoding import encode_sample
from riskward.models.learners.boosting import Grid
from riskward.models.metrics.logistic import expit, logit
from riskward.models.study.curves import smoothed_calibration
from riskward.models.study.odds_ratios import odds_ratios
from riskward.models.study.trials import plan_trials
from riskward.types.study import Cohort

ODD = "=crp <b>血糖</b>"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def table(patients):
    features, labels = patients(400)
    return features.rename({"crp": ODD}).with_columns(
        id=pl.format("r{}", pl.int_range(400)),
        site=pl.Series(["north", "south", "east"] * 132 + ["tiny"] * 3 + [None]),
        infected=pl.Series(labels).cast(pl.Int8).scatter(range(10), None),
    )


@pytest.fixture(scope="module")
def written(table, tmp_path_factory):
    """Run a study on the table and a repeated row. Give its folder, JSON and predictions."""

    def run(**options):
        folder = tmp_path_factory.mktemp("out")
        files = pl.concat([table, table[-5:-4]])
        riskward.study(files, outcome="infected", id="id", out=folder, jobs=1, **options)
        found = json.loads((folder / "study.json").read_text(encoding="utf-8"))
        return folder, found, pl.read_csv(folder / "predictions.csv")

    return run


@pytest.fixture(scope="module")
def usual(written):
    methods = "forward+naive-bayes,prediction-risk+logistic,tree"
    return written(methods=methods, folds=3, repeats=2, ignore="site")


@pytest.fixture(scope="module")
def case_control(written):
    options = {"split": "centre", "branch": "site", "baselines": {"old": "age >= 60"}}
    return written(methods="logistic", prevalence=0.02, **options)


@pytest.mark.parametrize("name", ["usual", "case_control"])
def test_scikit_learn_reproduces_the_figures_from_the_predictions(name, request, table):
    _, found, predictions = request.getfixturevalue(name)
    joined = predictions.join(table, left_on="record_id", right_on="id")
    assert joined["label"].to_list() == joined["infected"].to_list()

    def of_repeat(rows):
        y, risk, flagged = (rows[column].to_numpy() for column in ("label", "risk", "flagged"))
        weights = {"sample_weight": rows["weight"].to_numpy() if "weight" in rows else None}
        slope = LogisticRegression(C=np.inf, tol=1e-10).fit(logit(risk)[:, None], y, **weights)
        folds = rows.partition_by("fold")
        return {
            "auc": np.mean([metrics.roc_auc_score(each["label"], each["risk"]) for each in folds]),
            "average_precision": metrics.average_precision_score(y, risk, **weights),
            "log_loss": metrics.log_loss(y, risk, **weights),
            "brier": metrics.brier_score_loss(y, risk, **weights),
            "calibration_slope": slope.coef_[0, 0],
            "sensitivity": metrics.recall_score(y, flagged, **weights),
            "ppv": metrics.precision_score(y, flagged, **weights),
            "accuracy": metrics.accuracy_score(y, flagged, **weights),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, flagged, **weights),
            "f1": metrics.f1_score(y, flagged, **weights),
        }

    for method in found["methods"]:
        repeats = predictions.filter(method=method["name"]).partition_by("repeat")
        for metric, values in pl.DataFrame(map(of_repeat, repeats)).to_dict().items():
            within = 1e-6 if metric == "calibration_slope" else 1e-12
            assert method[metric] == pytest.approx(values.mean(), abs=within), metric


def test_a_stated_prevalence_moves_the_risks_and_the_model(case_control, table):
    folder, found, predictions = case_control
    label, risk, weight = predictions.select("label", "risk", "weight")
    assert np.average(label, weights=weight) == pytest.approx(0.02)
    assert np.average(risk, weights=weight) == pytest.approx(0.02, rel=0.15)
    again = riskward.validate(table, model=folder / "model.json", id="id").predictions
    by_class = again.group_by("label").agg(pl.mean("risk")).sort("label")["risk"]
    assert 0.98 * by_class[0] + 0.02 * by_class[1] == pytest.approx(0.02, rel=0.15)
    assert [each["baseline"] for each in found["baselines"]] == ["old", "chance"]


def test_each_centre_is_held_out_and_the_flow_adds_up(case_control):
    folder, found, predictions = case_control
    assert predictions.select("fold", "centre").n_unique() == 3
    assert found["left_out"]["site"] == "the centre"
    centres = [group["level"] for group in found["subgroups"] if group["column"] == "site"]
    assert centres == ["east", "north", "south"]
    flow = pl.read_csv(folder / "tables/flow.csv")
    assert flow["Kept"].drop_nulls().to_list() == [401, 400, 389, 386, 3]
    assert flow["Left out"].drop_nulls().to_list() == [1, 10, 1]


def test_a_person_who_visits_two_centres_is_never_on_both_sides(patients):
    features, labels = patients()
    sample, _ = encode_sample(features, labels, np.arange(240) // 2)
    options, centres = StudyOptions(split="centre"), np.arange(240) % 5
    for trial in plan_trials(sample, None, options, centres):
        assert not {*sample.persons[trial.train]} & {*sample.persons[trial.test]}
    with pytest.raises(InputError, match="needs 2 to 50 centres"):
        plan_trials(sample, None, options, 0 * centres)


def test_the_model_is_the_best_scorecard_and_a_site_starts_from_it(usual, table, tmp_path, command):
    folder, found, _ = usual
    best = max(found["methods"][:2], key=lambda method: method["auc"])
    assert found["final_model"] == best["name"]
    file = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    assert (file["card"]["auc"], {*file["columns"]}) == (best["auc"], {*best["model"]["subset"]})
    again = riskward.validate(table, model=folder / "model.json", id="id")
    assert again.metrics["observed_expected"].value == pytest.approx(1)
    table.write_csv(tmp_path / "new.csv")
    command(
        "init",
        tmp_path / "s",
        "--from",
        tmp_path / "new.csv",
        "--start-from",
        folder / "model.json",
    )


def test_table_1_and_the_correlations_agree_with_scipy(usual, table):
    _, found, _ = usual
    tested, rows = table.drop_nulls("infected"), {each["feature"]: each for each in found["table1"]}
    negative, positive = (tested.filter(infected=side)["hgb"].drop_nulls() for side in (0, 1))
    assert rows["hgb"]["positive"]["quartiles"][1] == pytest.approx(positive.median())
    assert rows["hgb"]["negative"]["sd"] == pytest.approx(negative.std())
    assert rows["hgb"]["overall"]["missing"] == tested["hgb"].null_count()
    assert rows["hgb"]["p_value"] == pytest.approx(stats.mannwhitneyu(negative, positive).pvalue)
    counts = dict(tested.filter(infected=1)["smoker"].drop_nulls().value_counts().rows())
    assert rows["smoker"]["positive"]["levels"] == counts
    ends = pl.all().clip(pl.all().quantile(0.005, "linear"), pl.all().quantile(0.995, "linear"))
    both = tested.select("age", "hgb").select(ends).drop_nulls()
    assert found["correlations"]["age"]["hgb"] == pytest.approx(stats.pearsonr(*both).statistic)


def test_subgroups_and_baselines_are_of_the_winners_unseen_risks(usual, table):
    _, found, predictions = usual
    own = predictions.filter(method=found["winner"]["name"], repeat=1)
    own = own.join(table, left_on="record_id", right_on="id")
    young = found["subgroups"][0]
    rows = own.filter(pl.col("age") < float(young["level"].removeprefix("<")))
    assert young["auc"] == pytest.approx(metrics.roc_auc_score(rows["label"], rows["risk"]))
    oldest, chance = found["baselines"]
    tests = round(oldest["tests"])
    assert oldest["cases_found"] == own.top_k(tests, by="risk")["label"].sum()
    assert oldest["baseline_cases_found"] == pytest.approx(
        own.top_k(tests, by="age")["label"].sum(), abs=3
    )
    assert chance["baseline_cases_found"] == pytest.approx(tests * own["label"].mean())


def test_each_figure_is_a_whole_svg_and_text_stays_text(usual):
    folder, found, _ = usual
    for file in (folder / "figures").iterdir():
        root = ElementTree.parse(file).getroot()
        assert root.find(f"{SVG}title").text
        assert {each.tag.removeprefix(SVG) for each in root} <= {
            "title",
            "defs",
            "rect",
            "path",
            "text",
        }
        assert "nan" not in file.read_text(encoding="utf-8")
    roc = ElementTree.parse(folder / "figures/roc.svg").getroot()
    words = {each.text for each in roc.iter(f"{SVG}text")}
    assert words >= {"Sensitivity", "1 − specificity", *(m["name"] for m in found["methods"])}
    styles = [
        dict(p.split(":") for p in each.get("style").split(";"))
        for each in roc.findall(f"{SVG}path")
    ]
    assert (
        len({each.get("stroke-dasharray") for each in styles if each["stroke-width"] == "2"}) == 3
    )
    assert f"'{ODD}" in (folder / "tables/table1.csv").read_text(encoding="utf-8")


def test_a_folder_keeps_its_owners_files_and_loses_an_earlier_studys(usual, table, tmp_path):
    (tmp_path / "predictions.csv").write_text("mine")
    with pytest.raises(SettingsError, match="which no study wrote"):
        riskward.study(table, outcome="infected", out=tmp_path)
    folder = shutil.copytree(usual[0], tmp_path / "again")
    (folder / "figures/mine.svg").write_text("mine")
    riskward.study(table, outcome="infected", methods="tree", split="holdout", out=folder, jobs=1)
    assert (folder / "figures/mine.svg").exists()
    assert not (folder / "model.json").exists() and not (folder / "figures/shapes.svg").exists()


def test_without_ids_a_prediction_names_its_row(table, tmp_path):
    table.drop("id").write_csv(tmp_path / "plain.csv")
    options = {"methods": "naive-bayes", "split": "holdout", "jobs": 1}
    riskward.study(tmp_path / "plain.csv", outcome="infected", out=tmp_path, **options)
    predictions = pl.read_csv(tmp_path / "predictions.csv")
    assert predictions["label"].to_list() == table["infected"][predictions["row"] - 2].to_list()


def test_odds_ratios_agree_with_scikit_learn_and_copies_do_not_narrow_them(patients):
    features, labels = patients(600)
    features = features.select(
        "age", "crp", twin=2 * pl.col("age"), now=pl.col("smoker").eq_missing("now") * 1.0
    )
    features = features.with_columns(sure=pl.Series(labels & (np.arange(600) < 60)) * 1.0)
    sample, encoding = encode_sample(features, labels, np.arange(600))
    age, crp, twin, now = odds_ratios(sample, encoding, range(4))
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    expected = fit.fit(features.select("age", "crp", "now").to_numpy(), labels).coef_[0]
    for ratio, coefficient in zip((age, crp, now), expected, strict=True):
        assert ratio.adjusted.value == pytest.approx(np.exp(coefficient * (ratio.step or 1)), 1e-4)
    assert twin.adjusted is None
    cells = np.bincount(2 * labels + features["now"].to_numpy().astype(int))
    woolf = now.unadjusted.value * np.exp(1.959964 * np.sqrt((1 / cells).sum()))
    assert now.unadjusted.upper == pytest.approx(woolf, 1e-4)
    [copied] = odds_ratios(sample.rows(np.tile(np.arange(600), 4)), encoding, [3])
    assert copied.unadjusted == pytest.approx(now.unadjusted, 1e-3)
    assert np.isnan(odds_ratios(sample, encoding, [4])[0].unadjusted.value)


def test_the_smoothed_calibration_follows_a_bent_truth():
    random = np.random.default_rng(0)
    logits = random.normal(-1, 1, 40_000)

    def truth(given):
        return expit(0.5 + 1.5 * np.tanh(given / 2))

    curve = smoothed_calibration(random.random(len(logits)) < truth(logits), logits, None, 1)
    for risk, share in curve:
        assert share.value == pytest.approx(truth(logit(np.array(risk))), abs=0.03)


def test_each_method_reports_its_own_fit(patients):
    features, _ = patients(300)
    # Only trees can use this pair, and only they should call it important.
    signs = np.random.default_rng(1).normal(size=(2, 300))
    labels = (signs.prod(axis=0) > 0) | (features["age"] > 62).to_numpy()
    cohort = Cohort("y", features.select("age", "noise", a=signs[0], b=signs[1]), pl.Series(labels))
    methods = ("forward+naive-bayes", "lightgbm", "quadratic-bayes")
    found = compare_methods(cohort, StudyOptions(methods=methods, split="holdout", jobs=1))
    bayes, boosted, quadratic = (method.model for method in found.methods)
    assert (found.leader.name, {each.name for each in found.factors[:2]}) == (
        "lightgbm",
        {"a", "b"},
    )
    assert found.methods[2].auc_lead.lower > 0
    assert found.methods[0].auc_lead is None
    assert all(value in getattr(Grid(), name) for name, value in boosted.settings.items())
    assert (boosted.basis, quadratic.basis, len(boosted.settings)) == ("gain", "replacement", 3)
    assert list(quadratic.importances)[-1] == "noise"
    assert (bayes.subset[0], bayes.is_ordered) == ("age", True)
    ages = features["age"].filter(labels)
    assert bayes.facts["mean_positive"]["age"] == pytest.approx(ages.mean(), abs=0.1)
    assert bayes.facts["variance_positive"]["age"] == pytest.approx(ages.var(), rel=0.05)
