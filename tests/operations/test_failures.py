"""Each way that a night can fail, hang or not start is told by mail or by `status`."""

import fcntl
import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from riskward.jobs.commands.status import read_status
from riskward.jobs.runtime import attempts
from riskward.jobs.runtime.open_site import locked
from riskward.paths import SiteFolder
from riskward.types.run import Attempt


def problems(site):
    return json.loads(site("status", "--format", "json", status=1))["problems"]


def overwrite(path, start):
    path.chmod(0o600)
    path.write_bytes(path.read_bytes()[:start].ljust(path.stat().st_size, b"\xa5"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: overwrite(path, 0),
        lambda path: overwrite(path, path.stat().st_size // 2),
        lambda path: os.truncate(path, 20_000),
        os.unlink,
    ],
    ids=["all", "second half", "cut short", "missing"],
)
def test_a_damaged_working_database_is_told_with_the_way_back(
    running, failed_mail, checkups, damage
):
    working = running.root / ".riskward/working.duckdb"
    damage(working)
    running.drop(checkups(5, first_id=1000, labelled=0))
    assert "riskward restore" in running("run", status=2)
    assert "riskward restore" in problems(running)["failed"]
    assert "riskward restore" in failed_mail(running)

    shutil.copyfile(running.root / "warehouse.duckdb", working)
    running("run")
    running("status")
    assert running.value("select count(*) from current_risk") == 405


def test_a_lost_or_damaged_warehouse_is_a_problem_until_the_next_night(running):
    overwrite(running.root / "warehouse.duckdb", 20_000)
    assert "riskward run" in problems(running)["warehouse"]
    (running.root / "warehouse.duckdb").unlink()
    assert "riskward run" in problems(running)["warehouse"]
    running("run")
    running("status")


def test_settings_that_are_gone_or_no_text_are_a_problem(running):
    settings = running.root / "riskward.toml"
    settings.write_bytes(bytes(range(256)))
    running("run", status=2)
    assert "riskward.toml" in problems(running)["settings"]
    settings.unlink()
    running("run", status=2)
    assert "riskward.toml is missing" in problems(running)["settings"]


def test_a_lock_that_is_never_given_back_is_mailed_by_the_next_run(running, failed_mail):
    with locked(SiteFolder(running.root)):
        os.utime(running.root / ".riskward/lock.holder", (0, 0), follow_symlinks=False)
        assert f"process {os.getpid()}" in running("run", status=2)
    assert "kept the site locked" in failed_mail(running)


def test_a_night_that_hangs_is_a_problem_though_one_has_run_today(running, day):
    folder, now = SiteFolder(running.root), datetime.now(UTC)
    with attempts.under_way(folder, Attempt(day(0), now - timedelta(hours=3), scheduled=False)):
        assert "still running" in read_status(folder, now).problems["overdue"]


def test_an_inbox_whose_disk_is_gone_fails_the_night(running, failed_mail, tmp_path):
    (running.root / "inbox").rmdir()
    (running.root / "inbox").symlink_to(tmp_path / "unmounted")
    running("run", status=2)
    assert "Mount its disk" in problems(running)["failed"]
    assert "riskward status" in failed_mail(running)


def test_a_lost_private_folder_fails_the_night(running, failed_mail):
    shutil.rmtree(running.root / ".riskward")
    running("run", status=2)
    assert ".riskward" in problems(running)["failed"]
    assert "riskward restore" in failed_mail(running)


@pytest.mark.parametrize("name", ["why?", "back\\slash", os.fsdecode("体检".encode("gbk"))])
def test_a_path_that_duckdb_cannot_use_is_refused(running, failed_mail, other_site, checkups, name):
    file = other_site.file(checkups(10))
    other_site.root = other_site.root.with_name(name)
    assert "Rename that folder" in other_site.init(file, status=2)
    assert not other_site.root.exists()

    running.root = running.root.rename(other_site.root)
    assert "Rename that folder" in running("run", status=2)
    assert "Rename that folder" in problems(running)["failed"]
    assert "FAILED" in failed_mail(running)


@pytest.mark.trial
def test_other_odd_letters_in_a_path_work(site, checkups):
    site.root = site.root.with_name("""a* [b] 100%41 #c 'd' "e" {f,g} h=i 体检""")
    site.init(checkups(labelled=0.9), "--model", "logistic")
    site.drop(checkups(5, first_id=1000, labelled=0))
    for command in ("run", "status", "report", "backup", "forget r00001 --yes", "explain r00002"):
        site(*command.split())
    site("score", site.file(checkups(5)), "--out", site.root / "scores.csv")
    assert site.value("select count(*) from current_risk") == 404


def test_the_note_of_a_try_works_where_locks_are_mandatory(tmp_path, day, monkeypatch):
    """On SMB, a locked file can be read and written only through the descriptor with the lock."""
    folder, write = SiteFolder(tmp_path), attempts._write

    def write_if_holder(note, attempt):
        fcntl.flock(note, fcntl.LOCK_EX | fcntl.LOCK_NB)
        write(note, attempt)

    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(attempts, "_write", write_if_holder)
    with (
        attempts.under_way(folder, Attempt(day(0), datetime.now(UTC), scheduled=True)),
        monkeypatch.context() as reading,
    ):
        reading.setattr(attempts, "_parse", refuse)
        assert attempts.last_attempt(folder).state == "running"
    assert attempts.last_attempt(folder).state == "finished"
