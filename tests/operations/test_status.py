import json
from datetime import UTC, datetime, timedelta

import pytest

from riskward.jobs.commands.status import read_status
from riskward.jobs.runtime import logs
from riskward.jobs.runtime.attempts import under_way
from riskward.paths import SiteFolder
from riskward.types.run import Attempt


def test_json_for_a_monitoring_system(running, day):
    state = json.loads(running("status", "--format", "json"))
    assert (state["ok"], state["problems"], state["mail"]["waiting"]) == (True, {}, 0)
    assert state["last_night"]["night"] == str(day(0))
    assert sum(state["last_night"]["worklists"]["infected"].values()) == 40
    wait = datetime.fromisoformat(state["next_night"]) - datetime.now(UTC)
    assert timedelta(0) < wait <= timedelta(hours=25)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_the_schedule_holds_however_the_settings_were_saved(running, encoding):
    path = running.root / "riskward.toml"
    schedule = '\n[schedule]\nat = "05:15" # 检验科导出数据之后\ntimezone = "Asia/Shanghai"\n'
    path.write_text(path.read_text("utf-8") + schedule, encoding)
    state = json.loads(running("status", "--format", "json"))
    assert state["next_night"].endswith("T05:15:00+08:00")


def test_status_imports_nothing_heavy(running, start):
    printed = start("-X", "importtime", "-m", "riskward", "status", "--site", running.root)
    imported = {line.split()[-1] for line in printed.communicate()[0].splitlines()}
    assert printed.returncode == 0
    assert "duckdb" in imported
    assert not imported & {"jinja2", "numpy", "polars"}


def test_status_says_that_a_void_load_awaits_a_night(running):
    running("loads", "void", 1)
    assert "Since that night: void load 1." in running("status")
    running("run")
    assert "Since that night" not in running("status")


def test_a_missed_night_is_overdue(running):
    state = read_status(SiteFolder(running.root), datetime.now(UTC) + timedelta(2))
    assert list(state.problems) == ["overdue"]


def test_a_night_under_way_is_no_failure(running, day):
    with under_way(SiteFolder(running.root), Attempt(day(1), datetime.now(UTC), scheduled=True)):
        assert f"The night of {day(1)} is running" in running("status")


def test_a_mistake_in_the_settings_shows_before_the_night_meets_it(running):
    running.set(None, "result_dayz = 3")
    assert 'Did you mean "result_days"' in running("status", status=1)


def test_old_files_go_but_due_mail_and_unread_files_stay(running, checkups, day):
    for line in ("snapshots = 2", "report_days = 5", "mails = 1", "archive_days = 5"):
        running.set("retention", line)
    running.drop(checkups(5, first_id=1000, labelled=0))
    running.drop("no,export\n1,2\n", "broken.csv")
    (running.root / "reports/outbox/2020-01-01.eml").write_bytes(b"To: lead@example.org\r\n\r\n")
    (running.root / "reports/notes.html").write_text("mine")
    running("run", "--as-of", day(-6))

    assert running.names(".riskward/archive") == ["2-new.csv"]
    assert "1 mail is waiting" in running("run", "--as-of", day(0))
    assert running.names(".riskward/archive") == []
    assert running.names(".riskward/set-aside") == ["3-broken.csv"]
    assert running.names("snapshots") == [f"{day(-6)}-3.duckdb", f"{day(0)}-4.duckdb"]
    assert running.names("reports") == [
        f"{day(0)}.html",
        "index.html",
        "latest.html",
        "notes.html",
        "outbox",
    ]
    assert running.names("reports/outbox") == ["2020-01-01.eml", f"{day(0)}.eml"]


def test_logs_rotate(tmp_path):
    folder = SiteFolder(tmp_path)
    folder.make_folders()
    with logs.logging_to(folder, "nights"):
        for _ in range(100):
            logs.log.info("x" * 100_000)
    sizes = [path.stat().st_size for path in folder.logs.iterdir()]
    assert len(sizes) == 1 + logs.OLD_LOGS
    assert max(sizes) <= logs.MAX_LOG_BYTES
