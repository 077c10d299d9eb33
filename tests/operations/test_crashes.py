import json
import os
import signal
import subprocess
import threading
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import polars as pl
import pytest

from riskward.jobs import night
from riskward.jobs.runtime import recovery
from riskward.jobs.runtime.open_site import locked
from riskward.jobs.steps import publish, retrain
from riskward.jobs.steps.load import load_inbox
from riskward.paths import SiteFolder
from riskward.warehouse.db import undo

DIE_BEFORE_PUBLISHING = """
import os, sys
from riskward import Site
from riskward.jobs import night
night.publish = lambda *_, **__: os.kill(os.getpid(), 9)
Site(sys.argv[1]).run()
"""


def fail(*_, name="Private Name", **__):
    raise ValueError(f"could not read {name}")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """The endurance benchmark's site, and what it becomes when nothing interrupts it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
        yield import_module("faults").Trial(tmp_path_factory.mktemp("faults"), model="logistic")


@pytest.mark.trial
@pytest.mark.parametrize(
    ("command", "file", "published", "fate"),
    [
        ("run", "snapshots", "before", "undone"),
        ("ingest", ".warehouse.link", "before", "kept"),
    ],
)
def test_a_kill_on_touching_a_file_is_made_good(trial, command, file, published, fate):
    was_killed, _ = trial.interrupt(command, step=file)
    assert was_killed
    assert trial.examine(command) == (published, fate, [])


@pytest.mark.trial
def test_the_trial_notices_a_kill_that_is_not_rolled_back(trial, monkeypatch):
    trial.interrupt("run", step="snapshots")
    monkeypatch.setattr(undo, "roll_back", lambda _: None)
    assert "store.loads" in trial.examine("run").differences


@pytest.fixture
def small_disk():
    """Mounts one of that size on a folder, until the test ends."""
    with ExitStack() as mounted:

        def mount(folder, size):
            command = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]
            if subprocess.run(command, capture_output=True).returncode:
                pytest.skip("mounting a small disk needs root")
            mounted.callback(subprocess.run, ["umount", "--lazy", folder], check=True)

        yield mount


@pytest.fixture
def starve(trial, small_disk, tmp_path, monkeypatch):
    """Runs the trial's night with room for so many copies of its warehouse."""
    small_disk(tmp_path, "128m")
    monkeypatch.setattr(trial, "root", tmp_path / "site")
    size = (trial.start / "warehouse.duckdb").stat().st_size
    return lambda copies: trial.starve("run", int(copies * size))


@pytest.mark.trial
@pytest.mark.parametrize("copies", [0, 1.5])
def test_a_full_disk_is_made_good(trial, starve, copies):
    assert starve(copies)
    assert trial.examine("run") == ("before", "undone", [])


@pytest.mark.trial
def test_the_trial_notices_files_that_a_full_disk_loses(trial, starve, monkeypatch):
    monkeypatch.setattr(recovery, "_put_back", lambda path, _: path.unlink())
    assert starve(1.5)
    assert "store.versions" in trial.examine("run").differences


def test_a_file_that_does_not_fit_is_not_taken_for_a_broken_one(running, checkups, small_disk):
    small_disk(running.root / ".riskward/cells", "16k")
    running.drop(checkups(10_000, first_id=1000))
    assert "No space left" in running("run", status=1)
    assert running.names("inbox") == ["new.csv"]


def test_an_inbox_on_another_disk_gets_its_files_back(running, checkups, small_disk, monkeypatch):
    small_disk(running.root / "inbox", "1m")
    running.drop(export := checkups(20, first_id=1000))
    monkeypatch.setattr(night, "load_inbox", lambda *arguments: fail(load_inbox(*arguments)))
    with pytest.raises(ValueError, match="Private Name"):
        running("run")
    assert (running.root / "inbox/new.csv").read_text() == export.write_csv()
    assert running.names(".riskward/archive") == []


@pytest.mark.trial
def test_a_later_command_publishes_nothing_of_a_killed_night(running, checkups, start):
    running.drop(checkups(20, first_id=1000, labelled=0), "export.csv")
    assert start("-c", DIE_BEFORE_PUBLISHING, running.root).wait() == -signal.SIGKILL
    assert "interrupted" in running("status", status=1)

    running.drop(checkups(5, first_id=2000, labelled=0), "export.csv")
    running.load(checkups(1, first_id=3000))
    assert running.rows("select count(*), max(run_id) from scores") == [(400, 1)]
    assert running.value("select count(*) from clean_records") == 401

    running("run")
    running("status")
    assert running.names(".riskward/archive") == ["3-earlier-export.csv", "4-export.csv"]
    assert running.value("select count(*) from current_risk") == 426


def test_a_command_that_is_quicker_than_its_copy_can_still_be_undone(
    running, checkups, monkeypatch
):
    begin, saving = undo.begin, threading.Event()
    with monkeypatch.context() as patch:
        # The copy starts only once the command has nothing left to do but save.
        patch.setattr(publish, "comment_columns", lambda _: saving.set())
        patch.setattr(undo, "begin", lambda folder: (saving.wait(), time.sleep(0.3), begin(folder)))
        patch.setattr(publish, "publish_snapshot", fail)
        with pytest.raises(ValueError, match="Private Name"):
            running.load(checkups(20, first_id=1000))
    running.load(checkups(1, first_id=2000))
    assert running.value("select count(*) from clean_records") == 401


def test_a_failed_night_is_undone_and_put_on_record(running, checkups, monkeypatch):
    running.drop(checkups(20, first_id=1000, labelled=0))
    monkeypatch.setattr(night, "finish_run", fail)
    with pytest.raises(ValueError, match="Private Name"):
        running("run")
    assert running.column("select status from runs order by run_id") == ["done", "failed"]
    assert running.value("select count(*) from scores") == 400
    assert running.names("inbox") == ["new.csv"]
    state = running("status", "--format", "json", status=1)
    assert "ValueError" in json.loads(state)["problems"]["failed"]
    log = (running.root / ".riskward/logs/nights.log").read_text()
    assert "in fail" in log
    assert "Private" not in log + state + running.value("select max(error) from runs")


@pytest.mark.trial
def test_failed_training_stops_neither_the_old_model_nor_another_outcome(
    site, checkups, monkeypatch
):
    def two_outcomes(rows):
        return rows.with_columns(old=pl.when(pl.col("infected") >= 0).then(pl.col("wbc") > 7))

    outcomes = ("--outcome", "infected", "--outcome", "old", "--ignore", "wbc")
    site.init(two_outcomes(checkups()), *outcomes, "--model", "logistic")
    site("run")
    site.set("model", "clip_upper = 0.99")
    site.drop(two_outcomes(checkups(10, first_id=1000, labelled=0)))
    fit = retrain.fit_from_scratch
    with monkeypatch.context() as patch:
        choose = lambda *a, **k: (fail if "infected" in a else fit)(*a, **k)  # noqa: E731
        patch.setattr(retrain, "fit_from_scratch", choose)
        assert "Private Name" in site("run", status=1)
    newest = "select outcome, max(model_id) from current_risk where record_id >= 'r01000'"
    assert site.rows(f"{newest} group by all order by all") == [("infected", 1), ("old", 3)]
    assert "failed in part" in site("status", status=1)
    page = (site.root / "reports/latest.html").read_text()
    assert "No new model could be trained for infected" in page

    site("run")
    assert "No new model" not in site("status")


def test_a_command_that_meets_a_night_says_who_holds_the_lock(running, checkups):
    with locked(SiteFolder(running.root), "the night of 2026-03-04"):
        refusal = running.load(checkups(1, first_id=1000), status=2)
    assert f"the night of 2026-03-04 (process {os.getpid()} of" in refusal
