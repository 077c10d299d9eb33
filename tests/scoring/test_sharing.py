"""A model's file: what it holds, validating it elsewhere, and starting a site from it."""

import json
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

import riskward
from riskward import Site


@pytest.fixture(scope="module")
def first_night(run_first_night, checkups):
    records = checkups(1500).with_columns(
        hgb=pl.col("hgb") - 9 * (pl.col("sex") == "F") * pl.col("infected")
    )
    return run_first_night(records)


@pytest.fixture(scope="module")
def model(first_night, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    Site(first_night).export_model(path)
    return path


def edited(model, folder, change):
    document = json.loads(model.read_text(encoding="utf-8"))
    change(document)
    (folder / "edited.json").write_text(json.dumps(document))
    return folder / "edited.json"


def test_the_file_is_strict_json_without_an_id(model):
    text = model.read_text(encoding="utf-8")
    document = json.loads(text, parse_constant=pytest.fail)
    assert document["card"]["records"] == 1500 and "r00" not in text
    assert document["columns"]["hgb"]["kind"] == "number"


def test_scikit_learn_reproduces_a_validation(model, running, checkups, command, tmp_path):
    file = running.file(checkups(600, seed=5, first_id=5000, labelled=0.9))
    options = "--model", model, "--out", tmp_path / "out", "--report", tmp_path / "page.html"
    found = json.loads(command("validate", file, *options, "--format", "json"))
    written = pl.read_csv(tmp_path / "out" / "predictions.csv")
    assert (found["records"], found["left_out"]) == (540, {"no_result": 60})
    for name, metric in {
        "auc": roc_auc_score,
        "log_loss": log_loss,
        "brier": brier_score_loss,
    }.items():
        assert found[name] == pytest.approx(metric(written["label"], written["risk"]), abs=1e-12)
        assert found[f"{name}_lower"] < found[name] < found[f"{name}_upper"]
    tiers = written.group_by("tier").agg(pl.len(), pl.sum("label"))
    assert {(t["level"], t["records"], t["positives"]) for t in found["tiers"]} == {*tiers.rows()}
    women = written.join(pl.read_csv(file), left_on="record_id", right_on="id").filter(sex="F")
    [group] = (group for group in found["subgroups"] if group["level"] == "F")
    assert group["auc"] == pytest.approx(roc_auc_score(women["label"], women["risk"]))
    tested = written.filter(pl.col("risk") >= 0.2)["label"]
    [benefit] = (each for each in found["net_benefit"] if each["threshold"] == 0.2)
    assert benefit["net_benefit"] == pytest.approx((tested.sum() - (1 - tested).sum() / 4) / 540)
    assert "Net benefit" in (tmp_path / "page.html").read_text(encoding="utf-8")

    running("score", file, "--out", tmp_path / "own.csv")
    own = written.join(pl.read_csv(tmp_path / "own.csv"), "record_id")
    assert np.allclose(own["risk"], own["risk_right"], rtol=0, atol=1e-9)


def test_a_validation_takes_one_name_where_it_takes_several(model, checkups):
    records = checkups(300, seed=3).with_columns(shoe=pl.int_range(300) % 12 + 35)
    found = riskward.validate(records, model=model, subgroups="sex", ignore="shoe")
    assert [group.level for group in found.subgroups] == ["F", "M"]


def test_a_site_leaves_out_its_training_records_but_not_others_with_their_ids(running, checkups):
    own = Site(running.root).sql(
        "select record_id as id, age, sex, hgb, wbc, infected from clean_records"
    )
    found = Site(running.root).validate(own[1000:], checkups(300, seed=9))
    assert (found.overall.records, found.left_out) == (300, {"trained_on": 500})


@pytest.mark.parametrize(
    ("change", "message", "mending"),
    [
        (
            lambda f: f.with_columns(pl.col("hgb") / 10),
            "another unit",
            {"convert": [{"multiply": 10}]},
        ),
        (lambda f: f.rename({"hgb": "Hb"}), "The records lack hgb", {"aliases": ["Hb"]}),
    ],
)
def test_files_that_break_the_contract_are_refused_until_it_is_mended(
    model, checkups, tmp_path, change, message, mending
):
    records = checkups(300, seed=3)
    with pytest.raises(riskward.errors.RefusedError, match=message):
        riskward.validate(change(records), model=model)
    mended = edited(model, tmp_path, lambda document: document["columns"]["hgb"].update(mending))
    risks = riskward.validate(change(records), model=mended).predictions["risk"]
    assert np.allclose(risks, riskward.validate(records, model=model).predictions["risk"])


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.pop("format"),
        lambda d: d["terms"].pop(),
        lambda d: d["terms"][0].update(kind="x"),
    ],
)
def test_a_damaged_file_is_refused_and_makes_no_site(model, site, checkups, tmp_path, change):
    said = site.init(checkups(50), "--start-from", edited(model, tmp_path, change), status=2)
    assert "xport" in said and not site.root.exists()


@pytest.mark.trial
def test_a_new_centre_scores_at_once_and_then_follows_its_own_results(
    model, site, checkups, command
):
    day = date.today() - timedelta(60)
    records = checkups(1500, seed=7).with_columns(
        date=day + pl.duration(days=pl.int_range(1500) // 50)
    )
    # Here half of those who would be cases are not.
    records = records.with_columns(infected=pl.col("infected") * (pl.int_range(1500) % 2))
    command(
        "init", site.root, "--from", site.file(records[:20].drop("infected")), "--start-from", model
    )
    site.set("model", "seed = 1")
    site.set("columns", 'ratio = { expression = "hgb / wbc" }')
    site("run", "--as-of", day)
    first = riskward.validate(records, model=model).predictions[:20]["risk"]
    assert np.allclose(site.column("select risk from current_risk order by record_id"), first)
    assert site.rows("select change, records from models") == [("imported", 1500)]

    site.drop(records)
    site("run")
    assert site.value("select change from models where in_service") != "imported"
    site.drop(checkups(500, seed=8, first_id=9000).drop("infected").with_columns(date=date.today()))
    site("run")
    mean = site.value("select avg(risk) from current_risk where record_id >= 'r09000'")
    assert mean == pytest.approx(records["infected"].mean(), rel=0.2)


def visits(seed, people=900):
    """Four yearly checkups each, whose glucose is a noisy reading of the person's own level."""
    random = np.random.default_rng(seed)
    person, year = np.repeat(np.arange(people), 4), np.tile(np.arange(4), people)
    glucose = random.normal(5.6, 0.6, people)[person] + random.normal(0, 0.5, len(person))
    return pl.DataFrame(
        {
            "patient_id": [f"p{seed}-{each}" for each in person],
            "date": [date(2015 + each, 3, 1) for each in year],
            "glucose": glucose.round(2),
            "bmi": random.normal(26, 4, len(person)).round(1),
        }
    )


@pytest.mark.trial
def test_a_model_of_history_and_the_future_travels(tmp_path):
    site, model = Site(tmp_path / "site"), tmp_path / "model.json"
    site.init(visits(1, 2500), outcome="glucose>=6.5 within 400 days", model="logistic")
    site.run()
    assert any(name.endswith(" glucose") for name in site.export_model(model).importances)
    records = visits(2)
    elsewhere, at_home = riskward.validate(records, model=model), site.validate(records)
    assert elsewhere.metrics["observed_expected"].value == pytest.approx(1, abs=0.2)
    assert np.allclose(elsewhere.predictions["risk"], at_home.predictions["risk"], atol=1e-9)

    new = Site(tmp_path / "new")
    new.init(records, start_from=model)
    new.run()
    scores = new.sql("select record_id, risk from scores where model_id = 1")
    both = elsewhere.predictions.join(scores, "record_id")
    assert len(both) == elsewhere.overall.records
    assert np.allclose(both["risk"], both["risk_right"], atol=1e-9)


@pytest.mark.trial
def test_a_model_of_the_early_nhanes_cycles_drifts_and_a_site_recovers(data, tmp_path):
    table = pl.read_csv(data / "nhanes" / "hba1c_2001_2018.csv", infer_schema=False)
    early, model = Site(tmp_path / "early"), tmp_path / "model.json"
    early.init(table.filter(pl.col("cycle_start") < "2005"), outcome="hba1c_ge_6_5")
    early.run()
    early.export_model(model)
    latest = table.filter(pl.col("cycle_start") >= "2017")
    before = riskward.validate(latest, model=model)
    assert before.metrics["observed_expected"].lower > 1.05

    # Each half of 2017 starts a site, which is then judged on the other half.
    halves = [latest.gather_every(2, offset) for offset in (0, 1)]
    judged = []
    for place, half in enumerate(halves):
        new = Site(tmp_path / f"new{place}")
        new.init(half, start_from=model)
        new.run()
        judged.append(new.validate(halves[1 - place]).predictions)
    after = pl.concat(judged)
    assert after["label"].sum() / after["risk"].sum() == pytest.approx(1, abs=0.1)
