"""Which night the ledger still lacks."""

from datetime import date, datetime, timedelta

from riskward.config.timetable import DAY, Timetable
from riskward.records.run import Attempt, Ledger


def owed_night(
    timetable: Timetable, ledger: Ledger, attempt: Attempt | None, now: datetime
) -> date | None:
    """The latest night that is due, if it has not run. It does the work of any earlier ones."""
    night = timetable.latest_due(now)
    # Published, perhaps, but then stopped before its report.
    if attempt and attempt.scheduled and attempt.night == night and attempt.state != "finished":
        return night
    if not ledger.nights and night < timetable.local(now).date():
        return None
    return None if has_run(timetable, ledger, night) else night


def has_run(timetable: Timetable, ledger: Ledger, night: date) -> bool:
    """A run by hand counts only after the set time, for which the day's exports may be timed."""
    return any(
        (each.scheduled and each.night == night)
        or (each.night >= night and each.started_at >= timetable.due_at(night))
        for each in ledger.nights
    )


def next_night(timetable: Timetable, ledger: Ledger, now: datetime) -> datetime:
    night = timetable.latest_due(now) + DAY
    if any(each.scheduled and each.night == night for each in ledger.nights):
        night += DAY
    return timetable.local(timetable.due_at(night))


def overdue_night(timetable: Timetable, ledger: Ledger, now: datetime) -> date | None:
    """By the date alone, so that a night which cron started early is not missed."""
    night = timetable.latest_due(now - timedelta(minutes=timetable.time_limit_minutes))
    last = ledger.nights[0].night if ledger.nights else ledger.first_day
    return night if last < night else None
