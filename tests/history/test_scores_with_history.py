"""A site whose model uses history: its reasons, its rescoring, and what it promises as before."""

import re

import polars as pl
import pytest

from riskward import Site

REPRODUCES = """
select count(*), max(abs(total - logit)) from scores
join (select score_id, sum(contribution) as total from score_terms group by 1) using (score_id)"""


def reproduces(site):
    [(count, error)] = site.rows(REPRODUCES)
    return count == site.value("select count(*) from scores") and error < 1e-9


def agrees(site, scored):
    both = scored.join(Site(site.root).sql("from current_risk"), "record_id")
    assert len(both) == len(scored) > 0
    return (both["risk"] - both["risk_right"]).abs().max() < 1e-9 and both["tier"].equals(
        both["tier_right"]
    )


def exported(site):
    return Site(site.root).sql(site("export")).drop_nulls()


def rescored(site):
    return site.column("select record_id from scores where run_id > 1 order by all")


def test_only_the_history_that_helps_is_used_and_put_into_words(running, visits):
    [used] = Site(running.root).model().importances.keys() - {"glucose", "hgb"}
    assert used in ("change in glucose", "previous glucose")
    reasons = dict(running.rows("select record_id, reasons from worklist where tier = 'high'"))
    glucose = dict(visits().select("id", "glucose").rows())
    risen = [record for record in reasons if glucose[record] > glucose[record[:-1] + "2"] + 0.7]
    assert risen
    for record in risen:
        now, then = glucose[record], glucose[record[:-1] + "2"]
        assert f"glucose {now:g}, up from {then:g} a year ago: raises risk" in reasons[record]
    first_visits = "from current_risk where record_id like '%-0'"
    assert running.value(f"select min(coverage) {first_visits}") == pytest.approx(1)
    assert agrees(running, exported(running))


@pytest.mark.trial
def test_a_late_or_corrected_visit_rescores_the_later_ones_until_it_is_void(running):
    risks = "select record_id, risk from current_risk order by all"
    before = running.rows(risks)
    running.load(
        "id,patient_id,date,glucose\nlate,p001,2025-03-01,8.77\nr002-2,p002,2024-10-02,3.9\n"
    )
    running("run")
    assert rescored(running) == ["late", "r001-3", "r002-2", "r002-3"]
    assert reproduces(running)
    assert agrees(running, exported(running))

    running("loads", "void", 2)
    assert running.value("select count(*) from store.score_history where score_id > 1200") == 0
    running("run")
    assert running.rows(risks) == before
    assert reproduces(running)


def test_score_borrows_each_persons_history_from_the_site(running, visits, tmp_path):
    latest, out = visits().filter(pl.col("ill").is_null()), tmp_path / "risks.csv"
    assert "No history" not in running("score", running.file(latest), "--out", out)
    assert agrees(running, pl.read_csv(out))
    assert len(pl.read_csv(out)) == len(latest)


@pytest.mark.trial
def test_a_file_without_people_is_scored_as_first_checkups(running, tmp_path):
    said = running("score", running.file("glucose,hgb\n6.1,140\n"), "--out", tmp_path / "r.csv")
    assert "No history for 1" in said


def test_forget_erases_a_persons_history(running):
    running("forget", "p001", "--yes")
    assert running.value("select count(distinct score_id) from store.score_history") == 1196


@pytest.mark.trial
def test_a_held_record_is_no_part_of_a_history_until_it_is_accepted(running, visits):
    between = visits().filter(pl.col("id").str.ends_with("2"))[:60].drop("ill", "result_date")
    moved = pl.col("date") + pl.duration(days=100)
    running.load(between.with_columns(moved, pl.col("id") + "b", pl.col("glucose") * 18))
    Site(running.root).run()
    assert running.value("select count(*) from unscored") == 60
    assert rescored(running) == []
    running("loads", "accept", 2)
    Site(running.root).run()
    assert "r000-3" in rescored(running)


@pytest.mark.trial
def test_reasons_are_in_the_sites_language_and_history_can_be_turned_off(running):
    running.set("", 'language = "zh"')
    running("run")
    assert re.search(
        r"glucose [\d.]+，较一年前的 [\d.]+ 上升",
        running.value("select reasons from worklist limit 1"),
    )
    running.set("history", "enabled = false")
    running("run")
    assert Site(running.root).model().importances.keys() == {"glucose", "hgb"}
    assert not any(
        "glucose" in name and name != "glucose"
        for name in Site(running.root).sql("from clean_records").columns
    )
    assert reproduces(running)


@pytest.mark.trial
def test_an_earlier_result_that_is_loaded_late_rescores_the_later_checkup(site, visits):
    records = visits(rise=0).with_columns(
        ill=pl.when(pl.col("ill").is_not_null() & (pl.col("id").hash() % 10 > 1))
        .then(pl.col("patient_id").hash() % 2)
        .otherwise("ill")
    )
    is_late = pl.col("id") == "r005-2"
    site.init(
        records.with_columns(pl.when(~is_late).then(pl.col("ill", "result_date"))),
        "--outcome",
        "ill",
    )
    site("run")
    assert {"previous ill", "earlier mean ill"} & Site(site.root).model().importances.keys()
    site.load(
        "id,ill,result_date\nr005-2,{},2024-12-01\n".format(
            1 - records.filter(pl.col("id") == "r005-1")["ill"].item()
        )
    )
    site("run")
    assert rescored(site) == ["r005-3"]
    out = site.root.parent / "risks.csv"
    site("score", site.file(records.filter(pl.col("ill").is_null())), "--out", out)
    assert agrees(site, pl.read_csv(out))


@pytest.mark.trial
def test_a_model_with_history_travels_and_is_validated(
    running, other_site, visits, command, tmp_path
):
    theirs = visits(seed=1).with_columns(pl.col("id", "patient_id") + "t")
    site = Site(running.root)
    site.export_model(tmp_path / "model.json")
    assert site.validate(theirs).performance is not None
    command(
        "init",
        other_site.root,
        "--from",
        other_site.file(theirs),
        "--start-from",
        tmp_path / "model.json",
    )
    other_site("run")
    assert reproduces(other_site)
    assert other_site.value("select count(value) from store.score_history") >= 900


@pytest.mark.trial
def test_a_site_that_ages_retrains_on_history_and_raises_no_alert_for_it(site, visits):
    site.init(visits(700, rise=1.2), "--outcome", "ill")
    keep = site.root.parent / "replayed"
    replayed = Site(site.root).replay(every=365, keep=keep)
    assert replayed.overall
    kept = Site(keep)
    assert any("glucose" in name and name != "glucose" for name in kept.model().importances)
    assert kept.sql("from alerts where kind in ('feature_shift', 'missingness')").is_empty()


@pytest.mark.trial
def test_the_export_agrees_on_postgresql(running, postgres_server):
    site, engine = Site(running.root), postgres_server.engine(postgres_server.new_database())
    names = [name for name in site.model().importances if "×" not in name]
    records = site.sql("from clean_records").select("record_id", *names)
    with engine.connect() as connection:
        postgres = connection.connection.driver_connection
        columns = ", ".join(f'"{name}" float8' for name in names)
        postgres.execute(f"create table clean_records (record_id text, {columns})")
        with postgres.cursor().copy("copy clean_records from stdin") as copy:
            for row in records.rows():
                copy.write_row(row)
        rows = postgres.execute(site.export(dialect="postgres")).fetchall()
    assert agrees(running, pl.DataFrame(rows, ["record_id", "risk", "tier"], orient="row"))


def test_a_duckdb_14_client_streams_the_views_of_history(read_with_duckdb_14, running):
    read_with_duckdb_14(running)
