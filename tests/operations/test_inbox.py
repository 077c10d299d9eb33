"""Which files of the inbox load, which wait, and who can see their names."""

import os
import stat
import time

import pytest

from riskward.jobs.runtime.recovery import originals_in, recover
from riskward.jobs.steps import inbox
from riskward.paths import SiteFolder

WAITING = "select facts->>'files' from open_alerts where kind = 'file_waiting'"
GBK_NAME = os.fsdecode("张三.csv".encode("gbk"))


@pytest.mark.trial
def test_files_that_wait_for_more_than_a_night_raise_one_alert_without_names(running, day):
    folder = running.root / "inbox"
    for name in ("Okafor.csv.part", ".DS_Store", "~$Okafor.xlsx"):
        (folder / name).write_text("id,hgb\nx,1")
    (folder / "Okafor-link.csv").symlink_to("nowhere")
    with (folder / "Okafor-growing.csv").open("w", buffering=1) as growing:
        growing.write("id,hgb\n")
        running("run", "--as-of", day(-1))
        assert running.column(WAITING) == []
        growing.write("y,120\n")
        printed = running("run") + running("status")
    assert "3 files have waited in the inbox" in printed
    published = [printed, str(running.rows("from alerts")), str(running.rows("from runs"))]
    published += [page.read_text() for page in running.root.glob("reports/*.html")]
    assert not any("Okafor" in text for text in published)

    (folder / "Okafor-link.csv").unlink()
    (folder / "Okafor.csv.part").unlink()
    running("run")
    assert running.column(WAITING) == []
    assert running.value("select hgb from clean_records where record_id = 'y'") == 120


def test_a_file_that_stalled_days_ago_raises_the_alert_at_once(running):
    running.drop("id,hgb\nx,1", "export.csv.crdownload")
    assert "1 file has waited" in running("run")


def test_a_lost_inbox_is_made_anew_with_an_alert(running):
    (running.root / "inbox").rmdir()
    assert "The inbox was missing" in running("run")
    assert running.names("inbox") == []


def test_another_users_file_is_given_longer_to_settle(tmp_path, monkeypatch):
    (folder := tmp_path / "inbox").mkdir()
    whole, half = folder / "whole.csv", folder / "half.csv"
    for path in (whole, half):
        path.write_text("id,hgb\nx,12")

    def go_on_after_ten_seconds(seconds):
        if seconds > 10:
            half.write_text("id,hgb\nx,125\n")

    monkeypatch.setattr(time, "sleep", go_on_after_ten_seconds)
    assert set(inbox.ready_files(folder)) == {whole, half}
    monkeypatch.setattr(os, "geteuid", lambda: whole.stat().st_uid + 1)
    assert inbox.ready_files(folder) == [whole]


def test_a_name_in_gbk_is_ready_and_comes_back_from_an_undone_night(running):
    folder = SiteFolder(running.root)
    running.drop("id,hgb\nx,120\n", GBK_NAME)
    [path] = inbox.ready_files(folder.inbox)
    archived = path.rename(folder.archive / f"2-{GBK_NAME}")
    assert list(originals_in(folder.archive)) == [(2, GBK_NAME, archived)]
    recover(folder)
    assert running.names("inbox") == [GBK_NAME]
    assert "1 file loaded" in running("run")
    assert running.names("inbox") == []


@pytest.mark.parametrize(("before", "after"), [(0o740, 0o700), (0o750, 0o700), (0o2770, 0o2770)])
def test_the_group_lists_the_inbox_only_if_it_delivers_to_it(tmp_path, before, after):
    folder = SiteFolder(tmp_path / "site")
    folder.make_folders()
    assert stat.S_IMODE(folder.inbox.stat().st_mode) == 0o700
    folder.inbox.chmod(before)
    folder.make_folders()
    assert stat.S_IMODE(folder.inbox.stat().st_mode) == after
