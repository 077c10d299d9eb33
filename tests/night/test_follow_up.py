import csv
import io
import shutil
from datetime import date, timedelta
from pathlib import Path

import polars as pl
import pytest

from riskward import Site

DAY = date(2026, 3, 2)
LONG = "11010119900307"
AWKWARD = ["007", "7", f"{LONG}1234", f"{LONG}1235", "1-2", "=1+1"]


@pytest.fixture(scope="module")
def first_night(tmp_path_factory, checkups):
    records = checkups(labelled=0.9).with_columns(date=DAY - timedelta(1))
    ids = [*records["id"][: -len(AWKWARD)], *AWKWARD]
    site = Site(tmp_path_factory.mktemp("follow_up") / "site")
    site.init(records.with_columns(id=pl.Series(ids)), outcome="infected", model="logistic")
    site.run(DAY)
    return site.folder.root


def sheet(site, outcome="infected"):
    text = (site.root / "worklists" / f"{outcome}.csv").read_text(encoding="utf-8-sig")
    return {row["record_id"].lstrip("'"): row for row in csv.DictReader(io.StringIO(text))}


def saved(rows, changes, separator=",", encoding="utf-8"):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(next(iter(rows.values()))), delimiter=separator)
    writer.writeheader()
    writer.writerows(row | changes.get(record, {}) for record, row in rows.items())
    return text.getvalue().encode(encoding)


def statuses(site):
    return dict(site.rows("select record_id, status from follow_up where status is not null"))


def night(site, days):
    site("run", "--as-of", DAY + timedelta(days))


def test_a_damaged_sheet_marks_the_right_people_and_can_be_voided(running):
    site, rows = running, sheet(running)
    records, columns = site.rows("from clean_records order by all"), site.rows("from input_columns")
    changes = {
        "007": {"record_id": "7", "status": "已预约", "note": "=cmd|周三来; 上午"},
        f"{LONG}1234": {"record_id": "1,10101E+17", "status": "Declined "},
        f"{LONG}1235": {"record_id": "1,10101E+17", "result": "阳性"},
        "1-2": {"record_id": "02-Jan", "status": "联系不上", "checkup_date": "1/3/26"},
        "=1+1": {"status": "contacted"},
    }
    site.drop(saved(dict(sorted(rows.items())), changes, ";", "gbk"), "张护士.xls")
    night(site, 1)
    assert statuses(site) == {
        "007": "booked",
        f"{LONG}1234": "declined",
        "1-2": "unreachable",
        "=1+1": "contacted",
    }
    left = site.rows("select record_id, state, label from follow_up where left_on is not null")
    assert sorted(left) == [(f"{LONG}1234", "declined", None), (f"{LONG}1235", "tested", 1)]
    assert rows.keys() - sheet(site).keys() == {f"{LONG}1234", f"{LONG}1235"}
    assert sheet(site)["007"]["note"] == "'=cmd|周三来; 上午"
    assert site.rows("from input_columns") == columns
    assert site.rows("select rows_loaded, rows_set_aside from loads where load_id = 2") == [(5, 0)]
    for schema, table in site.rows("select schema_name, table_name from duckdb_tables()"):
        assert "周三" not in str(site.rows(f"from {schema}.{table}"))

    site("loads", "void", 2)
    assert statuses(site) == {}
    assert sheet(site).keys() == rows.keys()
    assert site.rows("from clean_records order by all") == records


@pytest.mark.trial
def test_an_old_copy_undoes_nothing_and_each_night_can_be_queried(running, checkups):
    site, monday = running, sheet(running)
    lists = {DAY: site.rows("select rank, record_id, risk, status from worklist")}
    site("mark", "7", "007", "--status", "已联系", "--note", "rang")
    site.drop(checkups(5, first_id=900, labelled=0).with_columns(date=DAY))
    night(site, 1)
    lists[DAY + timedelta(1)] = site.rows("select rank, record_id, risk, status from worklist")
    assert site.value("select count(*) from worklist where is_new") == 5

    today = sheet(site)
    ann = {"1-2": {"status": "contacted"}, "=1+1": {"result": "0"}}
    site.load(saved(today, ann))
    site.load(saved(today, {"1-2": {"status": "booked"}, "007": {"note": "rang twice"}}))
    site.load("id,infected\n=1+1,1\n")
    site.load(saved(today, ann | {"007": {"note": "rang | moved"}}))
    site.load(saved(monday, {"1-2": {"status": "unreachable"}}))
    assert statuses(site) == {"7": "contacted", "007": "contacted", "1-2": "booked"}
    assert sheet(site)["007"]["note"] == "rang twice | moved"
    assert site.value("select label from results where record_id = '=1+1'") == 1

    past = "select rank, record_id, risk, status from past_worklists where night = '{}' order by 1"
    assert {day: site.rows(past.format(day)) for day in lists} == lists
    assert site.value("select count(*) from store.spells") == 45

    # A mark speaks of the latest list, whatever the day, so a copy of that list may follow it.
    site("mark", "7", "--status", "unreachable")
    site.load(saved(today, {"7": {"status": "booked"}}))
    assert statuses(site)["7"] == "booked"


@pytest.mark.trial
def test_what_cannot_be_matched_is_refused_and_changes_nothing(running, other_site, checkups):
    site, rows = running, sheet(running)
    before, booked = site.contents(), {"status": "booked"}
    without_codes = {
        name: {k: v for k, v in row.items() if k != "check_code"} for name, row in rows.items()
    }
    swapped = {"record_id": "7", "check_code": rows["7"]["check_code"]}
    for content, words in [
        (saved(rows, {"7": {"status": "maybe"}}), "unknown status"),
        (saved(rows, {"007": booked | swapped}), "only some columns are sorted"),
        (saved(rows, {"7": booked | {"record_id": "8"}}), "only some columns are sorted"),
        (saved(rows, {"7": booked | {"check_code": ""}}), "is missing"),
        (saved(rows | {"x": rows["7"] | {"status": "declined"}}, {"7": booked}), "Keep one"),
        (saved(rows, {}).replace(b",result,", b",breath test,"), 'headed "result"'),
        ("(record_id),(status)\n7,booked\n", "has been edited"),
        (saved(without_codes, {"7": booked}), "without any check_code"),
    ]:
        assert words in site.load(content, status=2)
    assert "No worklist has had" in site("mark", "7", "r00001", "--status", "booked", status=2)
    assert "unreachable" in site("mark", "7", "--status", "maybe", status=2)
    assert site.contents() == before

    other_site.init(checkups(60).with_columns(id=pl.int_range(60)))
    assert "no record of this site" in other_site.load(saved(rows, {"7": booked}), status=2)


@pytest.mark.trial
def test_forget_erases_notes_even_beside_a_mangled_id(running):
    site, rows = running, sheet(running)
    theirs = {"record_id": "1.10101E+17", "person_id": "1.10101E+17", "note": "SECRET"}
    changes = {f"{LONG}1234": theirs, "7": {"status": "booked", "note": "KEPT"}}
    site.drop(saved(rows, changes), "a.csv")
    site.drop(saved(rows, changes | {"007": {"status": "maybe"}}), "b.csv")
    site("forget", f"{LONG}1234", "--yes")
    for path in site.root.rglob("*"):
        if path.suffix == ".parquet":
            assert "SECRET" not in pl.read_parquet(path).write_csv(), path
        elif path.suffix == ".csv":
            assert b"SECRET" not in path.read_bytes(), path
    assert sheet(site)["7"]["note"] == "KEPT"

    # The archive's copy loads as the sheet did, and a later sheet does not bring them back.
    [copy] = (site.root / ".riskward" / "archive").iterdir()
    site("loads", "void", 2)
    site.load(shutil.copy(copy, site.root.parent / "copy.csv"))
    site.load(saved(rows, {f"{LONG}1234": {"note": "SECRET"}}))
    assert statuses(site) == {"7": "booked"}
    assert "SECRET" not in site("loads", "show", 5)


@pytest.mark.trial
def test_a_site_without_ids_takes_results_from_its_worklist(site, checkups):
    site.init(checkups(labelled=0.9).drop("id"), "--model", "logistic", "--language", "zh")
    site("run")
    first, second, *_ = rows = sheet(site)
    site.load(saved(rows, {first: {"result": "1"}, second: {"status": "booked"}}))
    site.set("", "worklist_columns = ['age']")
    site("mark", second, "--note", "cleaned again")
    assert site.value(f"select label from results where record_id = '{first}'") == 1
    assert sheet(site)[second]["status"] == "已预约"
    assert site.value("select count(*) from clean_records") == 400


@pytest.mark.trial
def test_an_outcome_in_the_future_takes_a_status_and_no_result(site, checkups):
    years = [
        checkups(300, seed=year, first_id=300 * year)
        .with_columns(person_id=pl.int_range(300), date=date(2022 + year, 3, 1))
        .drop("infected")
        for year in range(4)
    ]
    site.init(pl.concat(years), "--outcome", "hgb>=165 within 2 years", "--model", "logistic")
    site("run")
    first, *_ = rows = sheet(site, "hgb")
    assert "later checkups" in site.load(saved(rows, {first: {"result": "170"}}), status=2)
    site.load(saved(rows, {first: {"status": "declined"}}))
    assert site.rows("select record_id, state from follow_up where state <> 'waiting'") == [
        (first, "declined")
    ]


@pytest.mark.trial
def test_no_damage_marks_the_wrong_person(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from returned_worklists import measure

    counts = measure(tmp_path, "zh", 30)
    assert counts == {("usual", "right"): 24, ("some columns sorted", "refused"): 6}
