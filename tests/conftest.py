"""A site to test through its commands and its SQL."""

import fcntl
import gc
import os
import shutil
import subprocess
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from threadpoolctl import ThreadpoolController

from riskward import Site
from riskward.cli import main
from riskward.warehouse.db import database

# As the `riskward` program does: most objects come from imports, and never die.
gc.set_threshold(200_000)

DATA = Path(os.environ.get("RISKWARD_DATA", Path(__file__).parents[2] / "shared" / "data"))
# Fixtures that start a server or Spark, or read the public data.
TRIAL_FIXTURES = {"data", "postgres_server", "spark_master"}
STREAM_EVERY_VIEW = """
import duckdb, faulthandler, sys
assert duckdb.__version__.startswith("1.4.")
connection = duckdb.connect(sys.argv[1], read_only=True, config={"threads": 1})
connection.execute("set enable_progress_bar = false")
for (name,) in connection.execute("show tables").fetchall():
    print(name, end=" ", flush=True)
    faulthandler.dump_traceback_later(120, exit=True)
    print(len(connection.execute(f'select * from "{name}"').fetchall()))
"""

thread_pools = cache(ThreadpoolController)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if TRIAL_FIXTURES.intersection(item.fixturenames):
            item.add_marker("trial")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Each core has a worker, so an ordinary test gets one thread. A trial gets them all."""
    threads = os.cpu_count() if item.get_closest_marker("trial") else 1
    database.CONFIG["threads"] = threads
    thread_pools().limit(limits=threads)


@lru_cache(2)
def _reader(path, *version):
    """Opening a warehouse takes longer than most queries, so it stays open until it changes."""
    connection = duckdb.connect(config={"threads": 1})
    connection.execute("attach '{}' as site (read_only)".format(str(path).replace("'", "''")))
    return connection.execute("use site")


def riskward(*arguments, status=0):
    """Run a command in this process, check its exit status, and give all that it printed."""
    result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


class Clinic:
    """A site in `root`, with its files made beside it."""

    def __init__(self, root):
        self.root, self.files = root, 0

    def file(self, content, name=None):
        """Text, bytes or a polars frame, saved as a file. A path is left as it is."""
        if isinstance(content, Path):
            return content
        self.files += 1
        path = self.root.parent / (name or f"file{self.files}.csv")
        text = content.write_csv() if isinstance(content, pl.DataFrame) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def init(self, content, *options, status=0):
        outcome = [] if "--outcome" in options else ["--outcome", "infected"]
        files = map(self.file, content if isinstance(content, list) else [content])
        return riskward("init", self.root, "--from", *files, *outcome, *options, status=status)

    def load(self, content, *options, status=0):
        """`init` the first time, and then `ingest`."""
        if not self.root.exists():
            return self.init(content, *options, status=status)
        return self("ingest", self.file(content), *options, status=status)

    def drop(self, content, name="new.csv"):
        """Into the inbox, as if a while ago."""
        path = shutil.copyfile(self.file(content), self.root / "inbox" / name)
        os.utime(path, (self.files, self.files))

    def __call__(self, *arguments, status=0):
        return riskward("--site", self.root, *arguments, status=status)

    def rows(self, query):
        path = self.root / "warehouse.duckdb"
        file = path.stat()
        return _reader(path, file.st_ino, file.st_ctime_ns).execute(query).fetchall()

    def column(self, query):
        return [row[0] for row in self.rows(query)]

    def value(self, query):
        [(value,)] = self.rows(query)
        return value

    def edit(self, old, new):
        """Replace some text of the settings."""
        settings = self.root / "riskward.toml"
        text = settings.read_text(encoding="utf-8")
        assert old in text, text
        settings.write_text(text.replace(old, new, 1), encoding="utf-8")

    def set(self, table, line):
        """Add a line to a table of the settings, or with no table, to their top."""
        if table:
            self.edit(f"\n[{table}]\n", f"\n[{table}]\n{line}\n")
        else:
            self.edit("", f"{line}\n")

    def names(self, folder):
        return sorted(path.name for path in (self.root / folder).iterdir())

    def contents(self):
        """Every published file, to show that a refusal changed nothing."""
        paths = [p for p in self.root.rglob("*") if p.is_file() and ".riskward" not in p.parts]
        return {path: path.read_bytes() for path in paths}


def make_checkups(n=400, *, seed=0, first_id=0, labelled=1.0):
    """Records of which about 30% are positive, more so with age and with low haemoglobin."""
    random = np.random.default_rng(seed)
    age, hgb = random.integers(20, 80, n), random.normal(140, 15, n).round(1)
    logit = -1 + 0.04 * (age - 50) - 0.06 * (hgb - 140)
    infected = (random.random(n) < 1 / (1 + np.exp(-logit))).astype(int)
    return pl.DataFrame(
        {
            "id": [f"r{first_id + row:05}" for row in range(n)],
            "age": age,
            "sex": random.choice(["F", "M"], n),
            "hgb": hgb,
            "wbc": random.lognormal(1.8, 0.25, n).round(2),
            "infected": [int(y) if row < labelled * n else None for row, y in enumerate(infected)],
        },
        schema_overrides={"infected": pl.Int64},
    )


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """No test cuts the power, so a command in this process need not wait for its writes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


@pytest.fixture
def site(tmp_path):
    return Clinic(tmp_path / "site")


@pytest.fixture(scope="session")
def run_first_night(tmp_path_factory):
    """Make a site of these records, run its first night, and give its folder."""

    def run(records):
        site = Site(tmp_path_factory.mktemp("first_night") / "site")
        site.init(records, outcome="infected", model="logistic")
        site.run()
        return site.folder.root

    return run


@pytest.fixture
def running(site, first_night):
    """A copy, to change, of the site that a test's module or folder gives as `first_night`."""
    shutil.copytree(first_night, site.root, symlinks=True)
    return site


@pytest.fixture
def other_site(tmp_path):
    (tmp_path / "other").mkdir()
    return Clinic(tmp_path / "other" / "site")


@pytest.fixture(scope="session")
def command():
    return riskward


@pytest.fixture(scope="session")
def checkups():
    return make_checkups


@pytest.fixture(scope="session")
def data():
    """Public checkup files, which are not part of the repository."""
    if not DATA.is_dir():
        pytest.skip("set RISKWARD_DATA to the folder of public data sets")
    return DATA


@pytest.fixture(scope="session")
def needs():
    """A user may lack a program that a test needs. CI may not."""

    def check(thing, is_there):
        if not is_there:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {thing}")

    return check


@pytest.fixture(scope="session")
def read_with_duckdb_14(needs):
    """Check that an older client can fetch every view of a site, as analysts' tools do.

    A view that `create table as` reads can still hang when it is streamed. The known case needs
    a client with one thread, and as many rows as the demo has.
    """
    python = os.environ.get("RISKWARD_DUCKDB_14")
    needs("RISKWARD_DUCKDB_14, a Python with DuckDB 1.4", python)

    def read(site):
        command = [python, "-c", STREAM_EVERY_VIEW, site.root / "warehouse.duckdb"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-200:] + done.stderr
        assert done.stdout.splitlines() == [
            f"{name} {site.value(f'select count(*) from {name}')}"
            for name in site.column("show tables")
        ]

    return read


@pytest.fixture(scope="session")
def servers():
    """The module that starts database servers, which the benchmarks use too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
        return import_module("servers")


@pytest.fixture(scope="session")
def postgres_server(needs, servers):
    needs("PostgreSQL", servers.PostgreSQL.program)
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture(scope="module")
def browser(needs):
    from playwright.sync_api import sync_playwright

    installed = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        program = next(installed, playwright.chromium.executable_path)
        needs("Chromium", Path(program).exists())
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def demo_built(tmp_path_factory, worker_id):
    """The demo's site and what the command printed. Read it only: `demo` is a copy to change."""
    own = tmp_path_factory.getbasetemp()
    folder = own if worker_id == "master" else own.parent
    root, printed = folder / "riskward-demo", folder / "demo.txt"
    # The first worker to come builds it for all.
    with (folder / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not printed.exists():
            printed.write_text(riskward("demo", root), encoding="utf-8")
    return Clinic(root), printed.read_text(encoding="utf-8")


@pytest.fixture
def demo(demo_built, tmp_path):
    return Clinic(shutil.copytree(demo_built[0].root, tmp_path / "riskward-demo", symlinks=True))
