import json
import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest

from riskward import sql
from riskward.warehouse.db import migrations

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    """Makes this a release with one more format, whose migration has these steps."""

    def release(*steps):
        folder = shutil.copytree(sql.FOLDER, tmp_path / "sql")
        step_folder = folder / "schema" / str(migrations.latest_version() + 1)
        step_folder.mkdir()
        for number, step in enumerate(steps):
            (step_folder / f"{number}.sql").write_text(step)
        monkeypatch.setattr(sql, "FOLDER", folder)
        monkeypatch.setattr(migrations, "FOLDER", folder)

    return release


def unpack(site, version):
    with tarfile.open(FORMATS / f"{version}.tar.xz") as archive:
        archive.extractall(site.root.parent, filter="tar")
    return json.loads((site.root.parent / "expected.json").read_text())


def every_byte(site):
    return {path: path.read_bytes() for path in site.root.rglob("*") if path.is_file()}


def test_an_upgrade_follows_a_backup_that_the_old_release_can_restore(
    running, other_site, next_format, monkeypatch
):
    next_format("alter table runs add column note varchar")
    running("run")
    running("run")
    assert running.column("select note from runs") == [None] * 3
    monkeypatch.undo()
    [backup] = (running.root / ".riskward/backups").iterdir()
    other_site("restore", backup)
    assert other_site.value("select count(*) from runs") == 1


def test_a_migration_that_fails_changes_nothing(running, checkups, next_format, monkeypatch):
    next_format("delete from scores", "select error('the second step fails')")
    with pytest.raises(duckdb.Error, match="second step"):
        running.load(checkups(1, first_id=1000))
    monkeypatch.undo()
    running.load(checkups(1, first_id=1000))
    assert running.value("select count(*) from scores") == 400


def test_a_site_from_a_newer_release_is_refused_untouched(
    running, other_site, checkups, next_format, monkeypatch, tmp_path
):
    next_format("alter table runs add column note varchar")
    running.load(checkups(1, first_id=1000))
    running("backup", tmp_path / "newer.zip")
    monkeypatch.undo()
    running.set(None, "a_newer_setting = 1")
    before = every_byte(running)
    commands = ["run", "status", "schedule", "backup", "forget r00001 --yes"]
    for command in [*map(str.split, commands), ("ingest", running.file("id\n1\n"))]:
        assert "Upgrade riskward" in running(*command, status=2), command
    assert every_byte(running) == before
    assert "Upgrade riskward" in other_site("restore", tmp_path / "newer.zip", status=2)


@pytest.mark.trial
def test_a_large_site_of_the_first_format_takes_a_new_column(site):
    """Its row groups are larger than today's, and DuckDB then fails to append to them."""
    kept = unpack(site, 1)
    with duckdb.connect(site.root / ".riskward/working.duckdb") as database:
        database.execute(
            "insert into store.versions select * exclude (range) replace (-range as version_id, "
            "false as is_current) from (from store.versions limit 1), range(1, 20000)"
        ).fetchall()
    site.set("columns", 'ferritin = { kind = "number" }')
    site.load("checkup_id,hgb,ferritin\nnew,120,35\n")
    site("run", "--as-of", kept["next_night"])
    assert site.value("select ferritin from clean_records where record_id = 'new'") == 35
    assert site.value("select count(*) from current_risk") == kept["records_afterwards"] + 1


@pytest.mark.trial
def test_a_value_that_a_load_of_the_first_format_brought_back_stays(running, checkups):
    export = checkups(labelled=0.9).reverse()
    running.load("id,hgb\nr00000,99\n")
    running.load(export)
    query = "select hgb from clean_records where id = 'r00000'"
    assert running.value(query) == 99
    with duckdb.connect(running.root / ".riskward/working.duckdb") as database:
        database.execute("update store.site set last_load_of_format_1 = 3").fetchall()
    running.edit("hgb = {", "hgb = {range = [0, 300], ")
    running("run")
    assert running.value(query) == export["hgb"][-1]


@pytest.mark.trial
def test_restoring_an_old_backup_keeps_what_it_replaces(running, next_format, tmp_path):
    running.set("retention", "backups = 1")
    running("backup", tmp_path / "old.zip")
    next_format("alter table runs add column note varchar")
    running("run")
    printed = running("restore", tmp_path / "old.zip", "--replace")
    assert any(name in printed for name in running.names(".riskward/backups"))


@pytest.mark.trial
@pytest.mark.parametrize("version", range(1, migrations.latest_version() + 1))
def test_a_site_of_each_format_opens_and_goes_on(site, version):
    """A new format needs its site: `python tests/operations/formats/make.py`."""
    kept = unpack(site, version)
    site("run", "--as-of", kept["next_night"])
    scores = site.rows("select record_id, risk, tier from scores order by score_id")
    assert list(map(list, scores[: len(kept["scores"])])) == kept["scores"]
    assert site.names("inbox") == []
    # The forgotten person is in the inbox's file too.
    assert site.value("select count(*) from current_risk") == kept["records_afterwards"]
    logits = dict(site.rows("select score_id, sum(contribution) from score_terms group by all"))
    assert logits == pytest.approx(dict(site.rows("select score_id, logit from scores")), abs=1e-9)
    site.edit("hgb = {", "hgb = {range = [0, 300], ")
    site("run", "--as-of", kept["next_night"])
    assert site.value("select count(*) from clean_records") == kept["records_afterwards"]


def test_a_command_that_only_reads_upgrades_a_site_that_an_earlier_release_published(site):
    kept = unpack(site, 2)
    shutil.copyfile(site.root / ".riskward/working.duckdb", site.root / "warehouse.duckdb")
    assert "simulated.csv" in site("loads", "list")
    assert "simulated.csv" not in site.column("select file from loads")
    assert "in service" in site("models", "list")
    assert site.value("select count(*) from scores") == len(kept["scores"])
