"""Nights, scores, studies and replays of an outcome in the future."""

from datetime import date, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest

from riskward import Site, study
from riskward.errors import InputError

START, NIGHT = date(2015, 1, 1), date(2020, 1, 1)
OUTCOME = "sugar>=6.5 within 730 days"


def centre(people, years=5, seed=0):
    """Return the visits of people who come about yearly, and fall ill sooner if they are heavy."""
    random = np.random.default_rng(seed)
    joined = random.uniform(-5 * 365, years * 365, (people, 1))
    days = (joined + random.gamma(8, 45, (people, 8)).cumsum(axis=1)).astype(int)
    weight = random.normal(size=(people, 1))
    is_ill = days > joined + random.exponential(365 * np.exp(2.5 - weight))
    sugar = (random.uniform(5, 6.4, days.shape) + 1.5 * is_ill).round(2)
    columns = {
        "person_id": np.repeat([f"p{person}" for person in range(people)], 8),
        "date": days.ravel(),
        "bmi": (26 + 3 * weight + random.normal(0, 0.5, days.shape)).round(1).ravel(),
        "sugar": np.where(random.random(days.shape) < 0.9, sugar, np.nan).ravel(),
    }
    visits = pl.DataFrame(columns, nan_to_null=True)
    visits = visits.filter(pl.col("date").is_between(0, years * 365))
    return visits.with_columns(date=START + pl.duration(days="date"))


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("future") / "site")
    site.init(centre(1200), outcome=OUTCOME, model="logistic")
    site.run(as_of=NIGHT)
    return site.folder.root


def test_a_model_learns_from_closed_windows_and_lists_those_who_are_not_yet_cases(running):
    newest = "select max(checkup_date) from training_records join clean_records using (record_id)"
    assert 761 <= (NIGHT - running.value(newest)).days < 780
    assert running.value("select count(*) from results where label = 1 and not complete") > 20
    assert not running.rows("from class_balance where period > '2018-01-01' and prevalence > 0")
    listed = "from worklist join clean_records using (record_id)"
    assert running.value(f"select max(sugar) {listed}") < 6.5
    assert running.column("select distinct action from worklist where tier = 'high'") == [
        "advise, and recall early"
    ]
    assert "Already a case" in (running.root / "reports" / "latest.html").read_text()


def test_a_duckdb_14_client_streams_the_views_of_a_future_outcome(read_with_duckdb_14, running):
    read_with_duckdb_14(running)


def test_a_window_closes_by_the_calendar_alone_and_both_classes_are_judged(running):
    running("run", "--as-of", NIGHT + timedelta(30))
    fresh = "select label, count(*) from {} where checkup_date > '2017-12-01' and complete"
    closed = running.rows(f"{fresh.format('results')} and label >= 0 group by 1 order by 1")
    assert len(closed) == 2
    assert running.rows(f"{fresh.format('judged_scores')} group by 1 order by 1") == closed
    assert running.value("select pending from class_balance where period = '2017-11-01'") == 0
    december = "select negatives from class_balance where period = '2017-12-01'"
    assert running.value(december) >= closed[0][1]
    # The records stop here, so more time closes nothing more.
    running("run", "--as-of", NIGHT + timedelta(900))
    assert running.value("select max(checkup_date) from results where complete") < date(2018, 1, 2)


@pytest.mark.trial
def test_a_late_return_does_not_judge_a_model_on_negatives_alone(running):
    lost = running.rows("select record_id, person_id from results where state = 'untested'")
    back = pl.DataFrame({"person_id": sorted({person for _, person in lost})})
    running.drop(
        back.with_columns(date=NIGHT, bmi=26.5, sugar=5.1 + pl.int_range(pl.len()) % 12 / 10)
    )
    running("run", "--as-of", NIGHT + timedelta(1))
    restored = {*running.column("select record_id from results where label = 0")} & {*dict(lost)}
    assert restored
    assert not restored & {*running.column("select record_id from judged_scores")}


def test_the_alert_on_too_few_results_says_where_they_come_from(running):
    running("run", "--as-of", NIGHT + timedelta(30))
    assert "when a window closes" in running("alerts", "list")


def test_score_and_the_exported_query_agree_with_the_night(running, tmp_path):
    night = dict(running.rows("select record_id, risk from current_risk"))
    exported = running("export").strip().rstrip(";")
    query = f"select record_id, risk from ({exported}) where risk >= 0"
    assert dict(running.rows(query)) == pytest.approx(night, abs=1e-9)

    # Only the site knows that some of these people were positive at an earlier visit.
    unmeasured = running.file(centre(1200).filter(pl.col("sugar").is_null()))
    running("score", unmeasured, "--out", out := tmp_path / "risks.parquet")
    scored = dict(duckdb.sql(f"select record_id, risk from '{out}'").fetchall())
    assert None in scored.values()
    assert scored == pytest.approx({record: night.get(record) for record in scored}, abs=1e-9)


@pytest.mark.trial
def test_a_temporal_study_trains_only_on_windows_that_had_closed():
    visits = centre(1200, years=7)
    options = {"outcome": OUTCOME, "methods": "logistic", "split": "temporal", "jobs": 1}
    # By this day many cases had shown, but no window had closed.
    with pytest.raises(InputError, match=r"leaves 0 \D+ 0 \D+ to train on"):
        study(visits, test_from=START + timedelta(725), **options)


def test_todays_value_is_not_taken_for_a_leak(site):
    years = [date(2015 + year, 1, 1) for year in range(4)]
    rows = [
        (f"p{person}", day, person % 9 + 0.5, 4 + person / 160 + year)
        for person in range(400)
        for year, day in enumerate(years)
    ]
    records = pl.DataFrame(rows, ["person_id", "date", "bmi", "sugar"], orient="row")
    said = site.init(records, "--outcome", "sugar>=6.5 within 400 days")
    assert "gives sugar away" not in said


@pytest.mark.trial
def test_a_replay_of_a_steady_centre_raises_no_alarm_about_its_results(tmp_path):
    site = Site(tmp_path / "site")
    site.init(centre(6000, years=7), outcome=OUTCOME, model="logistic")
    played = site.replay(every=180)
    assert played.nights[0] > START + timedelta(760)
    kinds = " ".join(event[2] for event in played.events)
    assert "model first" in kinds
    assert not {"calibration", "prevalence", "discrimination"} & {*kinds.split()}
    assert played.overall[0].results > 2000
