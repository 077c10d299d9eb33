import os
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import psycopg
import pytest

from tests.conftest import Clinic

AWKWARD = '血红 `蛋白` "g/L" %s'


@pytest.fixture
def scored_site(scored_once, tmp_path):
    return Clinic(shutil.copytree(scored_once.root, tmp_path / "site", symlinks=True))


@pytest.fixture(scope="session")
def scored_once(tmp_path_factory, checkups):
    """With gaps, an awkward name and level, a level never trained on, and ineligible people."""
    site = Clinic(tmp_path_factory.mktemp("scored") / "site")
    row = pl.int_range(pl.len())
    records = checkups(900, labelled=0.8).with_columns(
        hgb=pl.when(row % 5 > 0).then("hgb"),
        age=pl.when(row % 7 > 0).then("age"),
        ward=pl.when(row > 880)
        .then(pl.lit("new"))
        .when((pl.col("infected") == 1) & (row % 2 == 0) | (row % 9 == 0))
        .then(pl.lit("o'neil \\ ${ward}"))
        .when(row % 11 > 0)
        .then(pl.lit("东区")),
    )
    site.load(records.rename({"hgb": AWKWARD}))
    site.load("id,age\nempty,\n")
    site.set("outcomes.infected", 'eligible = "coalesce(age, 50) >= 25"')
    site("run")
    return site


@pytest.fixture
def postgres(needs):
    """A connection to a server of its own, which listens on a private socket only."""
    initdb = shutil.which("initdb") or next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)
    needs("PostgreSQL", initdb)
    with tempfile.TemporaryDirectory() as folder:
        owner = "postgres" if os.geteuid() == 0 else None
        if owner:
            shutil.chown(folder, owner)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=owner, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "-U", "test", "-E", "UTF8", "--no-locale")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-k {folder} -h '' -F")
        try:
            with psycopg.connect(host=folder, user="test", dbname="postgres") as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def spark_master(needs, monkeypatch):
    """Two executor processes on this machine."""
    needs("PySpark and Java", find_spec("pyspark") and shutil.which("java"))
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--conf spark.ui.enabled=false pyspark-shell")
    return "local-cluster[2,1,1024]"
