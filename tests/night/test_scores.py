"""Which records get a score, and when."""

import shutil
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from riskward import Site
from tests.conftest import Clinic

SCORES = "select count(*) from scores"
RISKS = "select risk from current_risk order by record_id"
row = pl.int_range(pl.len())


@pytest.fixture(scope="module")
def after_first_night(tmp_path_factory, checkups):
    site = Clinic(tmp_path_factory.mktemp("running") / "site")
    site.load(checkups(labelled=0.75))
    site("run")
    return site


@pytest.fixture
def running(after_first_night, tmp_path):
    return Clinic(shutil.copytree(after_first_night.root, tmp_path / "site", symlinks=True))


def test_the_first_night_scores_every_record(running):
    assert running.rows(
        "select in_sample, count(*), count(label) from current_risk group by all order by 1"
    ) == [*((False, 100, 0), (True, 300, 300))]
    assert running.rows("from unscored") == running.rows("from judged_scores") == []
    assert running.column("select distinct fold from training_records order by 1")[:3] == [1, 2, 3]
    assert (running.root / "reports" / "latest.html").exists()
    assert list((running.root / "reports" / "outbox").glob("*.eml"))


def test_a_night_with_nothing_new_writes_no_score(running):
    assert "0 scores written" in running("run")
    assert running.value(SCORES) == 400
    assert running.value("select count(*) from models") == 1


def test_a_correction_is_rescored_and_a_result_is_not(running):
    running.drop("id,hgb,infected\nr00398,101,\nr00399,,1\n")
    running("run")
    counts = dict(
        running.rows("select record_id, count(*) from scores where model_id = 1 group by all")
    )
    assert (counts["r00398"], counts["r00399"]) == (2, 1)
    assert running.value("select count(*) from scores where record_id = 'r00399'") == 1
    assert running.rows("select record_id, label, model_id from judged_scores") == [
        ("r00399", 1, 1)
    ]


def test_a_record_that_comes_with_its_result_is_judged_on_a_model_that_never_saw_it(
    running, checkups
):
    running.drop(checkups(50, seed=1, first_id=1000))
    running("run")
    assert running.rows(
        "select count(*), max(model_id), bool_or(in_sample) from judged_scores"
    ) == [(50, 1, False)]


@pytest.mark.trial
def test_every_record_has_a_score_or_a_reason(running):
    running.set("outcomes.infected", 'eligible = "coalesce(age, 50) >= 18"')
    running.load("id,age,sex,hgb\nchild,9,F,130\nempty,,,\nsex only,,F,\n")
    assert running.value("select reason from unscored where record_id = 'empty'").startswith(
        "waiting"
    )
    running("run")
    assert running.rows(
        "select record_id, reason from unscored where record_id <> 'sex only' order by 1"
    ) == [*(("child", "not eligible"), ("empty", "no value that the model uses"))]
    assert (
        running.value("select (select count(*) from current_risk) + count(*) from unscored") == 403
    )


def test_a_record_with_few_values_is_never_low(running):
    running.drop("id,age,sex\nyoung,21,F\n")
    running("run")
    [(coverage, tier)] = running.rows(
        "select coverage, tier from current_risk where record_id = 'young'"
    )
    assert coverage < 0.5
    assert tier == "medium"


@pytest.mark.trial
def test_too_few_results_keeps_the_records_and_says_what_is_needed(site, checkups):
    site.load(checkups(5))
    assert "needs 10 people with a positive result" in site("run")
    assert site.value("select count(*) from unscored") == 5
    site.drop(checkups())
    site("run")
    assert site.value("select count(*) from current_risk") == 400


def test_the_same_input_gives_the_same_scores_in_any_order(after_first_night, site, checkups):
    records = checkups(labelled=0.75)
    site.load([records[200:].reverse(), records[:200]])
    site("run")
    assert site.column(RISKS) == pytest.approx(after_first_night.column(RISKS), abs=1e-12)


def test_clip_bounds_are_numpys_quantiles_and_missing_stays_missing(site, checkups):
    records = checkups(labelled=0.75).with_columns(
        wbc=pl.when(row % 9 > 0).then("wbc"), flag=row % 3
    )
    site.load(records)
    site("run")
    bounds = {
        name: pair for name, *pair in site.rows("select feature, lower, upper from clip_bounds")
    }
    assert bounds.keys() == {"age", "hgb", "wbc"}
    for name, pair in bounds.items():
        values = records[name].to_numpy().astype(float)
        assert pair == pytest.approx(np.nanquantile(values[:300], [0.005, 0.995]), abs=1e-12)
        clipped = site.column(f"select {name} from clipped_infected order by record_id")
        np.testing.assert_array_equal(np.array(clipped, dtype=float), np.clip(values, *pair))


def test_the_inbox_loads_what_it_can(running, checkups):
    running.drop("id,hgb\nbad,1,2,3\n", "a.csv")
    running.drop(checkups(20, seed=1, first_id=1000, labelled=0), "b.csv")
    running.drop("id,hgb\nhalf,1", "c.csv.part")
    assert "the first on line 2" in running("run")
    assert running.rows("select file, status from loads where load_id > 1 order by 1") == [
        *(("file 2", "set_aside"), ("file 3", "loaded"))
    ]
    assert running.value(SCORES) == 420
    assert [path.name for path in (running.root / "inbox").iterdir()] == ["c.csv.part"]
    running.drop("id,hgb\ngood,120\n", "a.csv")
    assert "line 2" not in running("run")


@pytest.mark.trial
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_file_still_being_copied_is_left_for_later(running):
    running.drop("id,hgb\nx,12", "slow.csv")
    copy = "import sys; f = open(sys.argv[1], 'a'); print(flush=True); input(); f.write('5\\n')"
    arguments = [sys.executable, "-c", copy + "; f.close()", running.root / "inbox" / "slow.csv"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as copier:
        copier.stdout.readline()
        assert Site(running.root).run().files_loaded == 0
        copier.communicate(b"\n")
    running("run")
    assert running.value("select hgb from clean_records where id = 'x'") == 125


@pytest.mark.trial
def test_a_capped_night_gives_the_same_scores(after_first_night, site, checkups):
    """The night that it is compared with had one thread, and the usual memory."""
    site.load(checkups(labelled=0.75))
    site.set("resources", "memory_gb = 1\nthreads = 2")
    subprocess.run([sys.executable, "-m", "riskward", "run", "--site", site.root], check=True)
    assert site.column(RISKS) == pytest.approx(after_first_night.column(RISKS), abs=1e-12)


def test_an_unknown_preferred_feature_is_named(running):
    running.set("model", 'prefer = ["hbg"]')
    assert 'Did you mean "hgb"' in running("run", status=1)


@pytest.mark.trial
def test_batches_give_the_scores_of_one(site, other_site, checkups, monkeypatch):
    site.load(checkups(labelled=0.9), "--model", "logistic")
    shutil.copytree(site.root, other_site.root, symlinks=True)
    for each, rows in ((site, 1000), (other_site, 70)):
        monkeypatch.setattr("riskward.warehouse.models.scores.BATCH_ROWS", rows)
        each("run")
        each.drop(checkups().gather_every(3).select("id", hgb=pl.col("hgb") + 1))
        each("run")
    query = "select * replace (risk::float as risk, logit::float as logit) from scores"
    assert site.rows(query) == other_site.rows(query)
    ids = site.column("select score_id from scores")
    assert len(ids) > 500 and ids == list(range(1, len(ids) + 1))


@pytest.mark.trial
def test_a_challengers_held_out_risks_belong_to_their_own_results(site, checkups, monkeypatch):
    """Ids that do not follow the dates must not shuffle them."""
    from riskward.models.updating import challenger

    def dated(rows, start):
        days = pl.Series(np.random.default_rng(0).integers(0, 60, len(rows)))
        return rows.with_columns(date=pl.date(2025, start, 1) + pl.duration(days=days))

    gaps, original = [], challenger.intercept_since

    def watched(onset, trained, results):
        risks, is_positive = trained.held_out_risks, results.labels == 1
        gaps.append(risks[is_positive].mean() - risks[~is_positive].mean())
        return original(onset, trained, results)

    monkeypatch.setattr(challenger, "intercept_since", watched)
    site.load(dated(checkups(), 1), "--model", "logistic")
    site("run", "--as-of", "2025-04-01")
    site.drop(dated(checkups(seed=1, first_id=1000), 4))
    site("run", "--as-of", "2025-07-01")
    assert min(gaps) > 0.1
