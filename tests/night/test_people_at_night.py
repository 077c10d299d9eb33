"""A site with a table of people: its scores, its worklist, and what is erased."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from riskward import Site

pytestmark = pytest.mark.trial

RANDOM = np.random.default_rng(0)
PEOPLE = pl.DataFrame(
    {
        "patient_id": [f"p{number:03}" for number in range(200)],
        "name": [f"Name {chr(65 + n % 26)}{chr(97 + n // 26)}son" for n in range(200)],
        "registered": date(2019, 5, 20),
        "birth_date": [date(1945, 1, 1) + timedelta(int(n)) for n in RANDOM.integers(0, 2e4, 200)],
        "sex": RANDOM.choice(["F", "M"], 200),
        "height": RANDOM.normal(170, 9, 200).round(),
    }
)
IS_OLD = np.tile(PEOPLE["birth_date"].dt.year() < 1965, 2)
CHECKUPS = pl.DataFrame(
    {
        "patient_id": PEOPLE["patient_id"].to_list() * 2,
        "seen": [date.today() - timedelta(n % 20 + (400 if n < 200 else 1)) for n in range(400)],
        "hgb": RANDOM.normal(140, 15, 400).round(1),
        "infected": (RANDOM.random(400) < 0.1 + 0.5 * IS_OLD).astype(int),
    }
).with_columns(infected=pl.when(pl.int_range(400) < 300).then("infected"))
RISKS = "select record_id, risk from current_risk order by 1"


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("people") / "site")
    site.init(CHECKUPS, PEOPLE, outcome="infected", model="logistic")
    settings = site.folder.settings
    settings.write_text('worklist_columns = ["name"]\n' + settings.read_text("utf-8"), "utf-8")
    site.run()
    return site.folder.root


def test_a_file_of_checkups_alone_scores_as_the_night_did(running, tmp_path):
    assert running.value("select count(*) from model_terms where feature = 'age'")
    running("score", running.file(CHECKUPS), "--out", tmp_path / "out.parquet")
    scored, stored = (
        pl.read_parquet(tmp_path / "out.parquet").sort("record_id"),
        running.rows(RISKS),
    )
    assert scored["risk"].to_list() == pytest.approx([risk for _, risk in stored], abs=1e-9)
    query = running("export", "--table", "clean_records").strip().rstrip(";")
    exported = running.column(f"select risk from ({query}) order by record_id")
    assert exported == pytest.approx([risk for _, risk in stored], abs=1e-9)


def test_a_corrected_person_is_scored_again_and_nobody_else(running):
    before = dict(running.rows(RISKS))
    corrected = pl.when(pl.col("patient_id") == "p150").then(date(1940, 2, 3))
    running.drop(PEOPLE.with_columns(birth_date=pl.coalesce(corrected, "birth_date")))
    running("run")
    changed = [record for record, risk in running.rows(RISKS) if risk != before[record]]
    assert [record[:4] for record in changed] == ["p150", "p150"]
    names = running.rows("select person_id, name from worklist")
    assert names
    assert set(names) <= set(PEOPLE["patient_id", "name"].rows())
    running("loads", "void", 3)
    running("run")
    assert dict(running.rows(RISKS)) == before


def test_people_in_another_unit_hold_their_records_until_they_are_sent_again(running):
    held = "select count(*) from unscored where reason like 'held%'"
    running.load(PEOPLE.head(30).with_columns(pl.col("height") / 100))
    running.load("patient_id,seen,hgb\np001,2020-02-02,140\n")
    assert running.value(held) == 61
    running.load(PEOPLE.head(30))
    assert running.value(held) == 0


def test_a_forgotten_person_leaves_the_table_of_people_and_stays_out(running):
    running("forget", "p007", "--yes")
    running.load(PEOPLE.reverse())
    assert not running.rows("from store.people where person_id = 'p007'")
    assert running.value("select count(distinct person_id) from store.people") == 199
    for path in (running.root / ".riskward" / "cells").iterdir():
        assert PEOPLE["name"][7] not in pl.read_parquet(path).write_csv()


def test_a_new_column_of_people_waits_for_its_line(running):
    running.drop(PEOPLE.select("patient_id", weight=pl.col("height") - 100))
    running("run")
    line = 'weight = {kind = "number", per_person = true}'
    assert line in " ".join(running("alerts", "list").split())
    running.set("columns", line)
    running.load(PEOPLE.head(1))
    assert running.value("select count(weight) from clean_records") == 400
    # It came after the results, so it may follow from them.
    assert running.rows("select column_name, records from store.late_values") == [("weight", 300)]
