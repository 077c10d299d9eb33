"""A target holds what `current_risk` does, and nobody else's table is touched."""

import shutil

import polars as pl
import pytest

from tests.conftest import Clinic

ON_SERVERS = pytest.mark.parametrize("hospital", ["postgres", "mariadb"], indirect=True)


def test_a_target_follows_every_publish_and_only_changes_are_sent(running, hospital):
    hospital.add_to(running, "targets.his", table="tiers")
    running("push")
    assert hospital.tiers() == hospital.risks_of(running) != []
    reasons = "select record_id, reasons from {} where reasons is not null order by record_id"
    assert hospital(reasons.format("tiers")) == running.rows(reasons.format("worklist")) != []

    # A row that is sent again loses this mark.
    hospital("alter table tiers add column was_here integer")
    hospital("update tiers set was_here = 1")
    hospital("update tiers set risk = 0.5 where record_id = 'r00003'")
    hospital("delete from tiers where record_id = 'r00004'")
    running("forget", "r00005", "--yes")
    assert hospital.tiers() == hospital.risks_of(running)
    assert len(hospital.tiers()) == 199
    sent = hospital("select record_id from tiers where was_here is null order by 1")
    assert sent == [("r00003",), ("r00004",)]
    assert hospital.server or b"r00005" not in hospital.file.read_bytes()


@pytest.mark.trial
def test_only_the_site_that_created_a_table_writes_it(running, hospital, tmp_path):
    hospital("create table theirs (record_id text)")
    hospital("insert into theirs values ('mine')")
    hospital.add_to(running, "targets.his", table="theirs")
    assert "did not create" in running("push", "--take-over", status=1)
    assert hospital("select * from theirs") == [("mine",)]
    running.edit("'theirs'", "'tiers'")
    running("push")

    copy = Clinic(shutil.copytree(running.root, tmp_path / "copy", symlinks=True))
    assert 'Not erased: the target "his"' in copy("forget", "r00005", "--yes")
    assert "--take-over" in copy("status", status=1)
    assert len(hospital.tiers()) == 200
    copy("push", "--take-over")
    assert len(hospital.tiers()) == 199
    assert "another site" in running("push", status=1)


@pytest.mark.trial
def test_a_restore_reaches_the_target_only_in_place_of_the_site(running, sqlite, tmp_path):
    sqlite.add_to(running, "targets.his", table="tiers")
    running("backup", backup := tmp_path / "backup.zip")
    running.load("id,age,sex,hgb,wbc\nnew,50,F,130,6\n")
    running("run")
    assert len(sqlite.tiers()) == 201
    running.root.rename(tmp_path / "kept")
    # As on another machine, at the same path.
    assert "out of date" in running("restore", backup)
    assert len(sqlite.tiers()) == 201

    shutil.rmtree(running.root)
    (tmp_path / "kept").rename(running.root)
    running("restore", backup, "--replace")
    assert sqlite.tiers() == sqlite.risks_of(running)
    assert len(sqlite.tiers()) == 200


@pytest.mark.trial
def test_a_rollback_and_a_withdrawn_model_reach_the_target(running, sqlite):
    serving = "select distinct model_id from tiers where reasons is not null"
    sqlite.add_to(running, "targets.his", table="tiers")
    running.edit('method = "logistic"', 'method = "naive-bayes"')
    running.load("id,age,sex,hgb,wbc\nnew,50,F,130,6\n")
    running("run")
    assert sqlite(serving) == [(2,)]
    running("models", "rollback")
    assert sqlite(serving) == [(1,)]
    assert sqlite.tiers() == sqlite.risks_of(running)

    running("loads", "void", 1)
    running("run")
    assert running.value("select count(*) from clean_records") == 1
    assert sqlite.tiers() == sqlite.risks_of(running) == []


@pytest.mark.trial
def test_a_replay_neither_pulls_nor_pushes(site, sqlite, checkups):
    days = pl.date(2026, 1, 1) + pl.duration(days=pl.int_range(200))
    site.init(checkups(200).with_columns(date=days), "--model", "logistic")
    sqlite.add_to(site, "targets.his", table="tiers")
    sqlite.add_to(site, "sources.lab", table="checkups")
    assert "riskward pull" not in site("replay", "--every", 1000)
    assert not sqlite.file.exists()


@pytest.mark.trial
@ON_SERVERS
def test_a_wrong_password_is_told_and_kept_nowhere(running, hospital, monkeypatch):
    # The same as the user's name, so that the server's own error holds it.
    url = hospital.url.replace("clinic@", "hunter2@")
    hospital.add_to(running, "sources.lab", url, table="checkups", password_env="LAB_PASSWORD")
    monkeypatch.setenv("LAB_PASSWORD", "hunter2")
    printed = running("run") + running("pull", status=1) + running("status", status=1)
    assert "the password in LAB_PASSWORD" in printed
    texts = [*running.root.glob("reports/**/*.*"), *running.root.glob(".riskward/logs/*")]
    stored = running.rows("from alerts"), running.rows("from store.settings")
    assert "hunter2" not in str([printed, stored, *(path.read_bytes() for path in texts)])


@pytest.mark.trial
@ON_SERVERS
def test_a_locked_table_does_not_hold_up_the_night(running, hospital):
    hospital.add_to(running, "targets.his", table="tiers")
    running("push")
    running.set("resources", "read_limit_minutes = 0.03")
    with hospital.engine.begin() as other:
        other.exec_driver_sql("lock table tiers" + (" write" if hospital.kind == "mysql" else ""))
        assert "out of date" in running("run")
    running.edit("read_limit_minutes = 0.03", "")
    running("push")
    running("status")
