import json
import signal
import socket
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from riskward.config.schedule import ScheduleSettings
from riskward.jobs.runtime.open_site import locked
from riskward.jobs.schedule import scheduler
from riskward.jobs.schedule.due import overdue_night, owed_night
from riskward.paths import SiteFolder
from riskward.types.run import Attempt, PublishedNight, RunHistory

QUARTER = timedelta(minutes=15)


class Pretend(scheduler.Scheduler):
    """The scheduler's own ticks, under a clock of the test's, with nights that take no time."""

    def __init__(self, root, nights, endings=()):
        super().__init__(SiteFolder(root), clock=lambda: self.now)
        self.nights, self.endings, self.starts = nights, list(endings), []

    def tick_at(self, now):
        self.now = now
        self.tick()

    def run_child(self, night, seconds):
        self.starts.append((self.now, self.tries_left))
        if self.endings:
            return self.endings.pop(0)
        self.nights.insert(0, PublishedNight(night, self.now, scheduled=True))
        return 0


@pytest.fixture
def nights(monkeypatch):
    nights = []
    monkeypatch.setattr(
        scheduler, "_run_history", lambda _: RunHistory(date(2026, 1, 1), nights[:100])
    )
    return nights


def noon():
    return datetime.now().astimezone().replace(hour=12)


def schedule(site, *lines):
    site.edit("# [schedule]", "\n".join(["[schedule]", *lines]))


@pytest.mark.trial
@pytest.mark.parametrize(
    ("zone", "at"), [("Europe/Berlin", "02:30"), ("America/Santiago", "23:30")]
)
def test_a_year_of_clock_changes_and_outages_runs_each_due_night_once(tmp_path, nights, zone, at):
    """In each zone the set time is repeated on one day. In Berlin it is also skipped on one."""
    (tmp_path / ".riskward").mkdir()
    (tmp_path / "riskward.toml").write_text(f'[schedule]\nat = "{at}"\ntimezone = "{zone}"')

    def due(month, day):
        return datetime.combine(date(2026, month, day), time.fromisoformat(at), ZoneInfo(zone))

    hour = timedelta(hours=1)
    outages = [
        (due(2, 10) - hour, due(2, 10) + 5 * hour),
        (due(6, 1) - hour, due(6, 4) + hour),
        # A restart between the two times that Berlin's clocks show 02:30.
        (due(10, 25) + QUARTER, due(10, 25).astimezone(UTC) + 3 * QUARTER),
    ]
    now, keeper = due(1, 1).astimezone(UTC) - hour, None
    while now <= due(12, 31):
        if any(start <= now < end for start, end in outages):
            keeper = None
        else:
            keeper = keeper or Pretend(tmp_path, nights)
            keeper.tick_at(now)
        is_near = any(abs(now - due(*each)) < 30 * hour for each in [(3, 29), (4, 4), (10, 25)])
        now += QUARTER if is_near else hour
    year = [date(2026, 1, 1) + timedelta(days) for days in range(365)]
    missed = [date(2026, 6, day) for day in (1, 2, 3)]
    assert [each.night for each in reversed(nights)] == [day for day in year if day not in missed]
    waits = {each.night: each.started_at - due(each.night.month, each.night.day) for each in nights}
    assert min(waits.values()) == timedelta(0)
    assert {night for night, wait in waits.items() if wait >= hour} == {
        *(date(2026, 2, 10), date(2026, 6, 4))
    }


def test_which_runs_by_hand_stand_for_the_night():
    schedule, today = ScheduleSettings(at="02:30", timezone="UTC"), date(2026, 3, 4)

    def at(hour):
        return datetime.combine(today, time(hour), UTC)

    def owed(night, hour, attempt=None):
        history = RunHistory(date(2026, 1, 1), [PublishedNight(night, at(hour), scheduled=False)])
        return owed_night(schedule, history, attempt, at(12))

    assert owed(today, 9) is None
    assert owed(today, 1) == today
    assert owed(date(2026, 3, 1), 9) == today
    assert owed(date(2062, 3, 4), 1) == today
    assert owed(today, 9, Attempt(today, at(9), True, "interrupted")) == today
    assert owed(today, 9, Attempt(date(2027, 3, 4), at(10), True, "failed")) == today
    yesterday = RunHistory(
        date(2026, 1, 1), [PublishedNight(date(2026, 3, 3), at(0), scheduled=True)]
    )
    assert [overdue_night(schedule, yesterday, at(hour)) for hour in (4, 5)] == [None, today]


def test_tries_are_bounded_and_only_the_last_failure_is_mailed(running, nights):
    keeper = Pretend(running.root, nights, endings=[1, -signal.SIGKILL, None, 1])
    start = noon()
    for minutes in range(0, 120, 5):
        keeper.tick_at(start + timedelta(minutes=minutes))
    assert [((when - start).seconds // 60, left) for when, left in keeper.starts] == [
        *((0, 2), (10, 1), (20, 0))
    ]
    assert "time limit" in running("status", status=1)
    [mail] = (running.root / "reports/outbox").glob("*-failed.eml")
    assert "time limit" in (running.root / "reports/latest.html").read_text()
    assert b"Subject: FAILED" in mail.read_bytes()


def test_after_a_kill_the_last_try_scores_without_training(running, nights, checkups):
    keeper = Pretend(running.root, nights, endings=[-signal.SIGKILL])
    keeper.tick_at(noon())
    running.drop(checkups(200, first_id=1000, seed=1))
    running("run", "--tries-left", 0, status=1)
    assert running.rows("select count(*), max(model_id) from current_risk") == [(600, 1)]
    assert "left out" in running("status", status=1)


def test_a_night_waits_for_a_backup_without_losing_a_try(running, nights):
    keeper, now = Pretend(running.root, nights), noon()
    with locked(SiteFolder(running.root)):
        keeper.tick_at(now)
    assert keeper.starts == []
    keeper.tick_at(now)
    assert keeper.starts == [(now, 2)]


def test_tries_are_remembered_when_the_scheduler_dies_with_each(running, nights, failed_mail):
    class Dying(Pretend):
        def run_child(self, night, seconds):
            left.append(self.tries_left)
            raise SystemExit

    left = []
    for _ in range(3):
        with pytest.raises(SystemExit):
            Dying(running.root, nights).tick_at(noon())
    Dying(running.root, nights).tick_at(noon())
    assert left == [2, 1, 0]
    assert "did not finish" in failed_mail(running)
    next(running.root.glob("reports/outbox/*-failed.eml")).unlink()
    Dying(running.root, nights).tick_at(noon())
    assert not any(running.root.glob("reports/outbox/*-failed.eml"))


def test_a_last_try_that_is_killed_as_the_scheduler_stops_is_mailed(running, nights, failed_mail):
    """As when systemd stops the whole unit after a kill for memory."""
    schedule(running, "retries = 0")
    keeper = Pretend(running.root, nights, endings=[-signal.SIGKILL])
    keeper.stopping.set()
    keeper.tick_at(noon())
    assert "FAILED" in failed_mail(running)
    running("status", status=1)


def test_a_child_that_cannot_import_is_mailed(running, nights, failed_mail, tmp_path, monkeypatch):
    schedule(running, "retries = 0")
    (tmp_path / "click.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    scheduler.Scheduler(SiteFolder(running.root), clock=noon).tick()
    assert "did not finish" in failed_mail(running)
    assert "did not finish" in running("status", status=1)


def test_a_lock_held_past_the_time_limit_is_mailed_and_the_night_still_waits(
    running, nights, failed_mail
):
    keeper = Pretend(running.root, nights)
    with locked(SiteFolder(running.root)):
        for minutes in (0, 119):
            keeper.tick_at(noon() + timedelta(minutes=minutes))
        assert not any(running.root.glob("reports/outbox/*-failed.eml"))
        keeper.tick_at(noon() + timedelta(minutes=121))
    assert "kept the site locked" in failed_mail(running)
    keeper.tick_at(noon() + timedelta(minutes=122))
    assert [left for _, left in keeper.starts] == [2]


def test_nights_resume_after_one_under_a_clock_a_year_ahead(tmp_path, nights):
    (tmp_path / ".riskward").mkdir()
    keeper = Pretend(tmp_path, nights)
    for days in (0, 365, 1):
        keeper.tick_at(noon() + timedelta(days))
    assert [(each.night - date.today()).days for each in nights] == [1, 365, 0]


def test_waiting_mail_is_sent_between_nights(running, nights):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    lines = ['host = "127.0.0.1"', f"port = {port}", 'security = "none"']
    lines += ['sender = "riskward@example.org"', 'to = ["lead@example.org"]']
    running.edit("# [email]", "\n".join(["[email]", *lines]))
    running("report", "--send", status=1)
    assert (
        f"127.0.0.1:{port}" in json.loads(running("status", "--format", "json"))["mail"]["trouble"]
    )
    server = Controller(Sink(), "127.0.0.1", port)
    server.start()
    try:
        keeper = Pretend(running.root, nights)
        for minutes in (0, 31):
            keeper.tick_at(datetime.now(UTC) + timedelta(minutes=minutes))
    finally:
        server.stop()
    assert "is waiting" not in running("status")


def test_a_child_is_stopped_at_its_time_limit(running, day):
    assert scheduler.Scheduler(SiteFolder(running.root)).run_child(day(0), seconds=0.01) is None
    assert running.value("select count(*) from runs") == 1


@pytest.mark.trial
def test_the_real_scheduler_fires_once_refuses_a_second_and_stops_on_sigterm(
    running, checkups, start, wait_until
):
    soon = datetime.now(ZoneInfo("Asia/Shanghai")) + timedelta(seconds=3)
    schedule(running, f'at = "{soon:%H:%M:%S}"', 'timezone = "Asia/Shanghai"')
    running.drop(checkups(5, first_id=1000, labelled=0))
    process = start("-m", "riskward", "schedule", "--site", running.root)
    assert "Scheduler started" in process.stdout.readline()
    assert f"another scheduler (process {process.pid}" in running("schedule", status=2)
    log = running.root / ".riskward/logs/scheduler.log"
    wait_until(lambda: f"Night of {soon.date()} done" in log.read_text())
    assert "verified" in running("backup")
    process.terminate()
    assert process.wait() == 0
    assert running.rows("select night, status from runs where scheduled") == [(soon.date(), "done")]
    assert running.value("select count(*) from current_risk") == 405
    state = json.loads(running("status", "--format", "json"))
    assert state["next_night"] == f"{soon + timedelta(1):%Y-%m-%dT%H:%M:%S}+08:00"


@pytest.mark.parametrize("line", ["at = 230", 'at = "25:00"', 'at = "02:30Z"', 'timezone = "Mars"'])
def test_a_wrong_schedule_is_refused(running, line):
    schedule(running, line)
    assert f"schedule.{line.split()[0]}" in running("schedule", status=2)
