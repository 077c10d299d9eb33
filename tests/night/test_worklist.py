from datetime import date, timedelta

import polars as pl
import pytest

VISITS = """id,person_id,date,age,sex,hgb,wbc,infected
due,A,2026-06-01,60,F,120,6,
older visit,B,2026-05-01,60,F,120,6,
latest visit,B,2026-06-10,60,F,110,6,
untested before,C,2026-05-01,60,F,120,6,
tested since,C,2026-06-10,60,F,120,6,0
positive,D,2026-01-10,60,F,120,6,1
lately positive,D,2026-06-10,60,F,120,6,
positive long ago,E,2024-01-10,60,F,120,6,1
still a case,E,2026-06-30,30,F,160,6,
positive once,G,2026-01-10,60,F,120,6,1
cured,G,2026-02-10,60,F,120,6,0
back again,G,2026-06-30,30,F,160,6,
too old,F,2026-03-01,60,F,120,6,
"""


@pytest.mark.trial
def test_who_is_on_the_worklist(site, checkups):
    history = checkups().with_columns(person_id="id", date=date(2025, 1, 1))
    site.load([history, VISITS])
    site.set("actions", 'high = "book a breath test"')
    site("run")
    assert site.column("select record_id from worklist") == ["latest visit", "due", "back again"]
    assert site.value("select action from worklist where rank = 1") == "book a breath test"
    site.load("id,infected\ndue,0\n")
    assert site.column("select record_id from worklist") == ["latest visit", "back again"]
    assert "due" not in (site.root / "worklists" / "infected.csv").read_text()


def test_a_mistyped_year_does_not_empty_the_worklist(site, checkups):
    today = date.today()
    days = pl.when(pl.col("id") == "r00000").then(today + timedelta(days=9000)).otherwise(today)
    site.load(checkups(labelled=0.9).with_columns(date=days))
    site("run")
    assert site.value("select count(*) from worklist") == 40


def test_a_chinese_site_has_a_chinese_worklist(site, checkups):
    site.load(checkups(labelled=0.9), "--language", "zh")
    site("run")
    [(action, reasons)] = site.rows("select action, reasons from worklist where rank = 1")
    assert action == "尽快检测"
    assert "风险升高" in reasons
