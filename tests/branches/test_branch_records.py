"""Branches as they are loaded: the option, `convert`, ids and the worklists."""

import polars as pl
import pytest

from tests.conftest import Clinic, make_checkups

BRANCHES = pl.Series("clinic", ["North", "north ", "South", "../East=", "South", None] * 100)


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    site = Clinic(tmp_path_factory.mktemp("branches") / "site")
    records = make_checkups(600, labelled=0.8).with_columns(BRANCHES)
    site.init(records, "--branch", "Clinic", "--model", "logistic")
    site("run")
    return site.root


def test_each_branch_has_a_worklist_and_together_they_are_the_whole(running):
    lists = {path.name: pl.read_csv(path) for path in (running.root / "worklists").iterdir()}
    whole = lists.pop("infected.csv")
    assert {name: set(rows["clinic"]) for name, rows in lists.items()} == {
        "infected.North.csv": {"North"},
        "infected.South.csv": {"South"},
        "infected.___East_.csv": {"../East="},
        "infected.no branch.csv": {None},
    }
    assert pl.concat(lists.values(), how="vertical_relaxed").sort("rank").equals(whole)
    assert "North" in running.column("select level from recent_subgroup_performance")

    running.edit('branch = "clinic"', "")
    running.load("id,infected\nr00599,0\n")
    assert running.names("worklists") == ["infected.csv"]


def test_convert_reaches_only_the_branch_that_it_names(running):
    before = dict(running.rows("select record_id, wbc from clean_records"))
    convert = 'wbc = { kind = "number", convert = [{ branch = "Nort", multiply = 1.1 }] } #'
    running.edit("\nwbc ", f"\n{convert}")
    assert 'Did you mean "North"?' in running.load("id,wbc\nr00000,5\nr00002,5\n", status=2)
    running.edit('"Nort"', '"North"')
    # This file has no branch, so the stored one counts.
    running.load("id,wbc\nr00000,5\nr00002,5\n")
    before |= {"r00000": 5, "r00002": 5}
    for record, branch, wbc in running.rows("select record_id, clinic, wbc from clean_records"):
        assert wbc == pytest.approx(before[record] * (1.1 if branch == "North" else 1))


@pytest.mark.trial
def test_score_converts_as_the_night_does(running, tmp_path):
    convert = 'hgb = { kind = "number", convert = [{ branch = "North", multiply = 1.1 }] } #'
    running.edit("\nhgb ", f"\n{convert}")
    new = running.file("id,clinic,age,sex,hgb,wbc\na,North,50,F,130,6\nb,South,50,F,130,6\n")
    running("ingest", new)
    running("run")
    running("score", new, "--out", tmp_path / "risks.csv")
    night = running.column("select risk from current_risk where record_id < 'c' order by record_id")
    assert pl.read_csv(tmp_path / "risks.csv")["risk"].to_list() == pytest.approx(night, abs=1e-9)
    assert night[0] < night[1]


def test_an_id_of_another_branch_is_not_taken_for_a_correction(running):
    running.load("id,clinic,wbc\nr00000,South,5\n")
    stored = "select clinic, wbc = 5 from clean_records where record_id = 'r00000'"
    assert running.rows(stored) == [("North", False)]
    assert "put the branch before the id" in running.value(
        "select message from open_alerts where kind = 'id_reused'"
    )
    running("loads", "accept", 2, "--guard", "other_branch")
    assert running.rows(stored) == [("South", True)]


def test_numbers_that_the_branches_share_are_not_guessed_to_be_people(site):
    records = make_checkups(200).with_columns(
        id=pl.format("r{}", pl.int_range(200) // 2), clinic=pl.int_range(200) % 2
    )
    assert "same numbers" in site.init(records, "--branch", "clinic", status=2)
    assert "can have 50 branches" in site.init(records, "--branch", "hgb", status=2)
    site.init(records, "--branch", "clinic", "--person", "id")
    assert site.column("select distinct clinic from clean_records order by 1") == ["0", "1"]
