import os
import re
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

import duckdb
import pytest

from riskward import Site

OWNER, ANALYST, STRANGER, ANALYSTS = 61001, 61002, 61003, 61000
# Everything is imported as root, since Python itself may lie where these users cannot look.
AS_ANOTHER_USER = """
import os, pathlib, sys
import riskward.sql
from riskward import Site
user, group, root, action = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4]
query = lambda: Site(root).rows("select count(*) from current_risk").rows[0][0]
query(), Site(root).status()
os.setgroups([]), os.setgid(group), os.setuid(user)
if action == "query":
    print(query(), Site(root).status().problems)
for name in sys.argv[5:]:
    if os.access(name, os.R_OK if action == "read" else os.W_OK):
        print(os.path.relpath(name, root))
"""


def test_an_open_connection_blocks_no_night_and_a_new_one_sees_it(running):
    nights = "select count(*) from runs"
    with duckdb.connect(running.root / "warehouse.duckdb", read_only=True) as held:
        for _ in range(3):
            running("run")
        assert running.value(nights) == 4
        assert held.execute(f"{nights}, current_risk").fetchall() == [(400,)]


@pytest.mark.trial
def test_readers_see_only_whole_nights(endurance):
    assert "no error" in endurance("readers", "--readers", 2, "--nights", 2)


def test_writing_to_the_warehouse_cannot_harm_the_site(running):
    (running.root / "warehouse.duckdb").chmod(0o640)
    with duckdb.connect(running.root / "warehouse.duckdb") as vandal:
        vandal.execute("delete from scores; drop view worklist")
        running("run")
        assert running.value("select count(*) from scores") == 400
    assert running.value("select count(*) from worklist") == 40


@pytest.mark.parametrize(
    "query",
    [
        "delete from scores",
        "select 1; drop table scores",
        "copy scores to 'scores.csv'",
        "explain analyze copy scores to 'scores.csv'",
        "explain analyze delete from scores",
        "from read_text('riskward.toml')",
    ],
)
def test_sql_neither_writes_nor_leaves_the_warehouse(running, monkeypatch, query):
    monkeypatch.chdir(running.root)
    before = running.contents()
    running("sql", query, status=2)
    assert running.contents() == before


def test_csv_holds_no_formula(running):
    printed = running("sql", """select '=1+1' as "@a", -1.5 as b""", "--format", "csv")
    assert printed.split() == ["'@a,b", "'=1+1,-1.5"]


@pytest.mark.trial
def test_a_duckdb_14_client_streams_every_view(read_with_duckdb_14, demo_built):
    read_with_duckdb_14(demo_built[0])


def test_a_file_that_forget_rewrites_keeps_its_old_format(read_with_duckdb_14, running):
    running("forget", "r00399", "--yes")
    read_with_duckdb_14(running)


@pytest.mark.parametrize("eligible", ["", "hgb > 0"])
def test_every_view_reads_the_same_when_attached_to_an_analysts_database(running, eligible):
    if eligible:
        running.edit("\n# eligible = ", f'\neligible = "{eligible}" #')
        running("run")
    with duckdb.connect() as own:
        own.execute(f"attach '{running.root / 'warehouse.duckdb'}' as site (read_only)")
        for name in running.column("show tables"):
            count = running.value(f"select count(*) from {name}")
            assert len(own.execute(f"from site.{name}").fetchall()) == count


def test_no_view_needs_the_time_zone_extension(running):
    """R's client comes without it."""
    definitions = running.column("select sql from duckdb_views() where not internal")
    needs_it = re.compile(r"current_date|current_local|today\(|time ?zone", re.IGNORECASE)
    assert len(definitions) > 30
    assert not list(filter(needs_it.search, definitions))


def test_a_warehouse_does_not_keep_the_room_of_what_is_gone(running):
    def size():
        return (running.root / "warehouse.duckdb").stat().st_size

    before, scores = size(), running.rows("from scores")
    with duckdb.connect(running.root / ".riskward/working.duckdb") as database:
        for statement in (
            "create table gone as select random() from range(1500000)",
            "checkpoint",
            "create table store.later as select random() from range(150000)",
            "checkpoint",
            "drop table gone",
        ):
            database.execute(statement).fetchall()
    assert (running.root / ".riskward/working.duckdb").stat().st_size > before + 8e6
    running("run")
    assert size() < before + 2e6
    assert running.rows("from scores") == scores
    assert len(running.names("snapshots")) == 3


@pytest.mark.parametrize("umask", [0o000, 0o077])
def test_modes_do_not_depend_on_the_umask(site, checkups, umask):
    usual = os.umask(umask)
    try:
        site.load(checkups(10))
        site("run")
        site("backup")
    finally:
        os.umask(usual)
    for path in [site.root, *site.root.rglob("*")]:
        mode = stat.S_IMODE(path.stat().st_mode)
        assert mode & 0o027 == 0, path
        assert bool(mode & 0o040) == (not {".riskward", "inbox"} & {*path.parts}), path


@pytest.fixture
def shared(running, checkups):
    """Owned by a service's user and the analysts' group, where anybody can get to."""
    if os.geteuid() != 0:
        pytest.skip("acting as other users needs root")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        running.root = shutil.copytree(running.root, Path(folder) / "site", symlinks=True)
        subprocess.run(["chown", "-hR", f"{OWNER}:{ANALYSTS}", running.root], check=True)
        yield running


@pytest.mark.trial
def test_the_group_can_query_and_others_can_read_nothing(shared, checkups, start):
    shared.drop(checkups(5, first_id=1000, labelled=0))
    shared("run")
    Site(shared.root).backup()
    shared.drop("id,name\nr1,Private Name\n")
    files = [path for path in shared.root.rglob("*") if path.is_file()]

    def allowed(user, group, action):
        paths = [] if action == "query" else files
        printed = start("-c", AS_ANOTHER_USER, user, group, shared.root, action, *paths)
        return printed.communicate()[0].splitlines()

    assert allowed(ANALYST, ANALYSTS, "query") == ["405 {}"]
    assert {name.partition("/")[0] for name in allowed(ANALYST, ANALYSTS, "read")} == {
        *("warehouse.duckdb", "snapshots", "worklists", "reports"),
        *("riskward.toml", ".last-attempt.json"),
    }
    assert allowed(ANALYST, ANALYSTS, "write") == allowed(STRANGER, STRANGER, "read") == []
    assert {path.stat().st_uid for path in files if "inbox" not in path.parts} == {OWNER}
