import shutil
from importlib.util import find_spec

import polars as pl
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
def postgres(postgres_server):
    """A connection to an empty database."""
    with postgres_server.engine(postgres_server.new_database()).connect() as connection:
        yield connection.connection.driver_connection


@pytest.fixture
def spark_master(needs, monkeypatch):
    """Two executor processes on this machine."""
    needs("PySpark and Java", find_spec("pyspark") and shutil.which("java"))
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--conf spark.ui.enabled=false pyspark-shell")
    return "local-cluster[2,1,1024]"
