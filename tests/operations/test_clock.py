"""Future dates, and nights under a clock that is wrong."""

import json
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from riskward import Site
from riskward.config.schedule import ScheduleSettings
from riskward.errors import RefusedError
from riskward.jobs.runtime.clock import _is_clock_behind

LATEST_DATE = """
    select greatest(
        (select today from store.site),
        (select max(greatest(night, started_at::date - 1)) from runs),
        (select max(loaded_on) from loads),
        (select max(scored_on) from scores),
        (select max(trained_on) from models),
        (select max(period) from class_balance),
        (select max(greatest(raised_on, first_seen_on, cleared_on)) from alerts)
    )
"""


@pytest.fixture
def clock_off_by():
    """Moves the clock that a night reads by so many days."""

    @contextmanager
    def moved(days):
        class Moved(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + timedelta(days)

        with pytest.MonkeyPatch.context() as patch:
            for module in ("config.schedule", "jobs.night", "jobs.runtime.clock"):
                patch.setattr(f"riskward.{module}.datetime", Moved)
            yield

    return moved


def test_a_future_night_is_refused_and_changes_nothing(running, checkups, day):
    running.drop(checkups(5, first_id=1000))
    before = running.contents()
    assert "is in the future" in running("run", "--as-of", day(1), status=2)
    with pytest.raises(RefusedError, match="future"):
        Site(running.root).run(day(365))
    assert running.contents() == before
    running("status")


def test_the_future_begins_at_midnight_of_the_sites_time_zone():
    east, west = (
        ScheduleSettings(timezone=ZoneInfo(f"Etc/GMT{hours}")) for hours in ("-14", "+12")
    )
    tonight = datetime.now(UTC).astimezone(east.timezone).date()
    assert east.night_to_run(tonight) == tonight
    with pytest.raises(RefusedError):
        west.night_to_run(tonight)


@pytest.mark.trial
def test_nights_under_a_clock_a_year_ahead_do_no_lasting_harm(running, checkups, day, clock_off_by):
    running.set("retention", "report_days = 30\narchive_days = 30")
    running.drop(checkups(5, first_id=1000, labelled=0), "before.csv")
    running("run")
    running.drop(checkups(5, first_id=2000, labelled=0), "during.csv")
    running.drop("no,export\n1,2\n", "broken.csv")
    for days in (365, 366):
        with clock_off_by(days):
            running("run")
    assert f"{day(0)}.html" in running.names("reports")
    assert len(running.names(".riskward/archive")) == 2
    assert list(json.loads(running("status", "--format", "json", status=1))["problems"]) == [
        "clock"
    ]

    assert f"Night of {day(0)}" in running("run")
    running("status")
    assert running.value(LATEST_DATE) == day(0)
    assert running.value("select count(*) from current_risk") == 410
    assert running.names("reports") == [
        *(f"{day(0)}-dated-{day(days)}.html" for days in (365, 366)),
        *(f"{day(0)}.html", "index.html", "latest.html", "outbox"),
    ]
    latest = (running.root / "reports/latest.html").read_text()
    assert latest == (running.root / f"reports/{day(0)}.html").read_text()


def test_old_reports_go_once_a_jump_of_the_clock_has_lasted(running, day, clock_off_by):
    running.set("retention", "report_days = 100")
    for days, is_kept in ((365, True), (400, False)):
        with clock_off_by(days):
            running("run")
        assert (f"{day(0)}.html" in running.names("reports")) == is_kept


def test_a_clock_that_is_behind_loads_nothing_unless_it_is_trusted(
    running, checkups, day, clock_off_by
):
    running.drop(checkups(5, first_id=1000, labelled=0))
    with clock_off_by(-400):
        assert "Set the clock" in running("run", status=2)
        assert "Set the clock" in running("status", status=1)
        assert running.names("inbox") == ["new.csv"]
        assert running.value(LATEST_DATE) == day(0)
        assert f"{day(-400)}-failed.eml" in running.names("reports/outbox")
        running("run", "--trust-clock")
    assert running.value("select max(loaded_on) from loads") == day(-400)


@pytest.mark.parametrize(
    ("days", "is_behind"),
    [
        ([-3, -2, -1, 365], False),
        ([-30, *range(336, 366)], False),
        ([0, 1], False),
        (range(-500, 365), True),
        (range(-90, 120, 30), True),
        ([9000], True),
    ],
)
def test_later_dates_are_wrong_only_if_they_came_after_a_jump(days, is_behind):
    today = date(2026, 6, 1)
    days = [today + timedelta(each) for each in days]
    assert _is_clock_behind(days, days[0], today) == is_behind
