import os
import subprocess
import sys

import pytest

STOPPED_WHILE_CLEANING = """
import glob, os, signal, time
from riskward.cli import main
from riskward.warehouse.cleaning import stages

def stop(*_, **__):
    print(len(glob.glob(os.environ["TMPDIR"] + "/riskward-*/cells/*.parquet")), flush=True)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(60)

stages.store_rows = stop
main()
"""
# Ctrl-C comes during a night's scoring, or the user's own SQL. DuckDB sees it only between tasks.
SLOW = " union all ".join(f"select sum(hash(i, {n})) from range(99999999) t(i)" for n in range(50))
INTERRUPTED_QUERY = f"""
import signal, threading
from riskward.cli import main
from riskward.warehouse.db import database
from riskward.warehouse.queries import published

def ctrl_c_soon(*_):
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    return "{SLOW}"

def render(name, /, render=database.render, **values):
    return ctrl_c_soon() if name == "scoring/choose" else render(name, **values)

signal.signal(signal.SIGINT, signal.default_int_handler)
database.render, published.check_is_one_query = render, ctrl_c_soon
main()
"""


@pytest.mark.trial
@pytest.mark.parametrize("words", [["run"], ["sql", SLOW]], ids=["run", "sql"])
def test_ctrl_c_during_a_query_ends_the_command_and_publishes_nothing(site, checkups, words):
    site.init(checkups())
    ended = subprocess.run(
        [sys.executable, "-c", INTERRUPTED_QUERY, *words],
        cwd=site.root,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (ended.returncode, ended.stderr.strip()) == (1, "Aborted!")
    assert site.value("select count(*) from runs") == 0
    site("run")
    assert site.column("select status from runs") == ["done"]


@pytest.mark.trial
@pytest.mark.parametrize(
    "words", [["score", "--out", "scores.csv"], ["validate"], ["study", "--outcome", "infected"]]
)
def test_a_command_that_is_stopped_leaves_no_copy_of_the_records(site, checkups, tmp_path, words):
    site.init(checkups())
    site("run")
    (temporary := tmp_path / "temporary").mkdir()
    ended = subprocess.run(
        [sys.executable, "-c", STOPPED_WHILE_CLEANING, *words, site.file(checkups())],
        cwd=site.root,
        env=os.environ | {"TMPDIR": str(temporary)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (ended.returncode, ended.stdout.strip(), ended.stderr.strip()) == (1, "1", "Aborted!")
    assert not list(temporary.glob("riskward-*"))
