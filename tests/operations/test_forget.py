import shutil

import polars as pl
import pytest
import xlsxwriter

from riskward.jobs.erasure import forget as forgetting

from .decoding import places

ID, RECORD, RETURN, WAITING = "P-7731", "r00007", "r05555", "r06666"
NAME, WARD, VALUE = "Private Name", "Zanzibar", "141.7391"
HEADER = "id,person,exam_date,name,ward,hgb,infected\n"


def people(checkups):
    is_them, row = pl.col("id") == RECORD, pl.int_range(pl.len())
    return checkups().select(
        "id",
        person=pl.when(is_them).then(pl.lit(ID)).otherwise(pl.format("Q-{}", row)),
        exam_date=pl.lit("2026-01-05"),
        name=pl.when(is_them).then(pl.lit(NAME)).otherwise(pl.format("Li {}", row)),
        ward=pl.when(is_them).then(pl.lit(WARD)).otherwise("sex"),
        hgb=pl.when(is_them).then(float(VALUE)).otherwise("hgb"),
        infected=pl.when(is_them).then(0).otherwise("infected"),
    )


@pytest.mark.trial
def test_no_file_of_the_site_holds_a_forgotten_person(site, checkups, tmp_path):
    options = ("--id", "id", "--person", "person", "--date", "exam_date", "--model", "logistic")
    site.init(people(checkups), *options)
    site.set(None, 'worklist_columns = ["name"]')
    site.drop(f"{HEADER}{RETURN},{ID},2026-02-01,{NAME},{WARD},<{VALUE},\n", f"{ID}.csv")
    site.drop(f"{HEADER}r09000,Q-9000,2026-02-01,Li,F,140,\n", "strangers.csv")
    # Set aside for a stranger's record id and for no id, beside a result that waits.
    site.drop(f"{HEADER}r00008,{ID},2026-01-05,,,{VALUE},\n,{ID},,{NAME},,,\n", "slips.csv")
    site.drop(f"id,person,infected\n{WAITING},{ID},equivocal\n", "results.csv")
    site.drop(f"who,what\n{ID},{NAME}\n".encode("utf-16"), "broken.csv")
    site.drop("who,what\nQ-1,Li\n", "broken too.csv")
    site("run")
    site.load(f"id,ward,hgb\nr07777,{ID},{VALUE}\n")
    site("loads", "void", 8, "--reason", f"the wrong column for {ID}")
    site("backup")
    site("backup", tmp_path / "mine.zip")
    site.drop(
        f"{HEADER}r08888,{ID},2026-03-01,{NAME},F,{VALUE},\nr09001,Q-9001,2026-03-01,Li,F,9,\n"
    )
    words = (ID, RECORD, RETURN, WAITING, NAME, WARD, VALUE)
    before = places(site, *words)
    assert before.keys() == set(words)
    assert before[ID] >= {"working.duckdb", "warehouse.duckdb", "snapshots", "worklists", "inbox"}
    assert before[ID] >= {"cells", "archive", "set-aside", "backups"}
    others = f"from scores where record_id not in ('{RECORD}', '{RETURN}') order by score_id"
    scores = site.rows(others)

    printed = site("forget", ID, "--yes")
    assert "your own backups" in printed
    assert "load 6" in printed
    assert places(site, *words) == {}
    assert site.rows("from scores order by score_id") == scores
    assert site.value("select count(*) from clean_records") == 401
    assert [name for name in site.names(".riskward/archive") if "forgotten" not in name] == [
        "3-strangers.csv"
    ]
    assert site.names(".riskward/set-aside") == ["7-broken too.csv"]
    key = (site.root / ".riskward/forgotten.json").read_text().split('"')[1]
    assert places(site, key) == {key: {"forgotten.json"}}

    # Nor does an export, a new checkup, its result, cleaning again or an older backup bring them.
    site.drop(people(checkups).reverse(), "export.csv")
    site.drop(f"{HEADER}r04444,{ID},2026-04-01,{NAME},F,{VALUE},\n", "return.csv")
    site.drop("id,infected\nr04444,1\n", "results.csv")
    site.edit("hgb = {", "hgb = {range = [0, 300], ")
    site("run")
    assert places(site, *words, "r04444") == {}
    assert site.value("select count(*) from clean_records") == 401
    site("restore", tmp_path / "mine.zip", "--replace")
    assert places(site, *words) == {}
    assert site.value("select count(*) from clean_records") == 400


@pytest.mark.trial
def test_a_person_and_a_record_with_one_number_are_strangers(site):
    site.load(
        "id,person,hgb,infected\n1,2,131,\n2,3,132,\n3,2,133,\n4,7,134,\n", "--person", "person"
    )
    for _ in range(2):
        site("forget", "2", "--yes")
    site.load("id,person,hgb\n2,3,140\n5.0,2.0,150\n")
    assert site.rows("select id, hgb from clean_records order by id") == [("2", 140), ("4", 134)]
    site("forget", "4", "--yes")
    site.load("id,person,hgb\n6,7,140\n")
    assert site.column("select id from clean_records") == ["2"]


@pytest.mark.trial
def test_a_record_without_an_id_is_known_again_by_its_cells(site):
    site.load(f"age,hgb,infected\n40,{VALUE},0\n50,120,1\n")
    site.load(f"age,hgb,infected\n60,130,0\n40,{VALUE},0\n")
    site("forget", site.value("select record_id from clean_records where age = 40"), "--yes")
    site.load(f"HGB,age,infected\n{VALUE},40.0,1\n")
    assert places(site, VALUE) == {}
    assert site.column("select age from clean_records order by age") == [50, 60]


@pytest.mark.trial
def test_a_workbook_of_visits_and_a_month_that_was_theirs_alone(site, tmp_path):
    site.load("person,exam_date,hgb,infected\nQ-1,2026-01-05,120,1\n", "--person", "person")
    with xlsxwriter.Workbook(tmp_path / "visits.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["person", "exam_date", "hgb"])
        sheet.write_row(1, 0, [7731905, "2026-02-05", float(VALUE)])
    site.drop(tmp_path / "visits.xlsx", "visits.xlsx")
    site.drop("person,infected\n7731905,1\n5550123,0\n")
    site("run")
    assert places(site, "7731905", "5550123", VALUE).keys() == {"7731905", "5550123", VALUE}
    site("forget", "7731905@2026-02-05", "5550123", "--yes")
    assert places(site, "7731905", "5550123", VALUE) == {}
    assert site.column("select person_id from clean_records") == ["Q-1"]


def test_one_row_per_test(site):
    rows = "vid,code,reading\na1x,hgb,{}\na1x,glu,7.5\nb2x,hgb,80\nb2x,glu,5.1\n".format
    site.load(
        rows(VALUE), "--id", "vid", "--test", "code", "--value", "reading", "--outcome", "glu>=7"
    )
    site("forget", "a1x", "--yes")
    site.load(rows(VALUE) + "c3x,hgb,90\n")
    assert places(site, "a1x", VALUE) == {}
    assert site.rows("select vid, hgb from clean_records order by 1") == [("b2x", 80), ("c3x", 90)]
    assert site.value("select count(*) from data_issues where problem <> 'forgotten'") == 0


@pytest.mark.trial
def test_the_next_command_finishes_an_erasure_that_was_cut_short(running, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(forgetting, "publish", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            running("forget", "r00399", "--yes")
    assert "riskward forget" in running("status", status=1)
    running("run")
    assert places(running, "r00399") == {}


@pytest.mark.trial
def test_a_restore_that_is_cut_short_and_repeated_keeps_no_copy_of_them(running, monkeypatch):
    running("backup", backup := running.root.parent / "before.zip")
    running("forget", "r00399", "--yes")
    with monkeypatch.context() as patch:
        patch.setattr(forgetting, "publish", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            running("restore", backup, "--replace")
    running("restore", backup, "--replace")
    assert places(running, "r00399") == {}


def test_what_a_killed_replay_left_goes_too(running):
    shutil.copytree(running.root / ".riskward/cells", running.root / ".riskward/replay")
    running("forget", "r00399", "--yes")
    assert places(running, "r00399") == {}


def test_a_mistyped_id_or_no_answer_erases_nobody(running):
    before = running.contents()
    assert '"r0399"' in running("forget", "r00398", "r0399", "--yes", status=2)
    assert "--yes" in running("forget", "r00398", status=2)
    assert running.contents() == before


def test_a_users_own_file_in_the_site_is_named_and_left(running):
    (running.root / "notes.txt").write_text("ring r00399")
    assert "notes.txt" in running("forget", "r00399", "--yes")
    assert places(running, "r00399") == {"r00399": {"notes.txt"}}


@pytest.mark.trial
def test_a_column_that_is_made_private_leaves_every_published_file(site, checkups):
    wards = pl.when(pl.col("hgb") < 135).then(pl.lit(WARD)).otherwise(pl.lit("East"))
    site.init(checkups(labelled=0.9).with_columns(ward=wards).drop("hgb"), "--model", "logistic")
    site("run")
    assert places(site, WARD)[WARD] >= {"snapshots", "worklists"}
    site.edit(
        f'ward = {{kind = "category", levels = ["East", "{WARD}"]', 'ward = {kind = "private"'
    )
    site("run")
    assert places(site, WARD) == {WARD: {"cells"}}
    assert len(site.names("snapshots")) == 1
