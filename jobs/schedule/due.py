"""Which night is due, next or overdue, given those that have run."""

from datetime import date, datetime

from riskward.config.schedule import DAY, ScheduleSettings
from riskward.types.run import Attempt, RunHistory


def owed_night(
    schedule: ScheduleSettings, history: RunHistory, attempt: Attempt | None, now: datetime
) -> date | None:
    """Return the latest night that is due, if it has not run. It stands for any earlier ones."""
    night = schedule.latest_due(now)
    # The night corrects those dates, or reports a clock that is behind.
    is_future = attempt and attempt.night > schedule.local(now).date()
    if is_future or future_night(schedule, history, now):
        return night
    # Published, perhaps, but then stopped before its report.
    if attempt and attempt.scheduled and attempt.night == night and attempt.state != "finished":
        return night
    if not history.nights and night < schedule.local(now).date():
        return None
    return None if has_run(schedule, history, night) else night


def future_night(schedule: ScheduleSettings, history: RunHistory, now: datetime) -> date | None:
    """Return the latest night that has run if it lies after today, as after a wrong clock."""
    today = schedule.local(now).date()
    return max((each.night for each in history.nights if each.night > today), default=None)


def has_run(schedule: ScheduleSettings, history: RunHistory, night: date) -> bool:
    """Tell whether a night has run. One by hand counts only after the set time."""
    return any(
        (each.scheduled and each.night == night)
        or (each.night >= night and each.started_at >= schedule.due_at(night))
        for each in history.nights
    )


def next_night(schedule: ScheduleSettings, history: RunHistory, now: datetime) -> datetime:
    """Return when the next night is due, in the site's time zone."""
    night = schedule.latest_due(now) + DAY
    if any(each.scheduled and each.night == night for each in history.nights):
        night += DAY
    return schedule.local(schedule.due_at(night))


def overdue_night(schedule: ScheduleSettings, history: RunHistory, now: datetime) -> date | None:
    """Return the night that is late. Only its date counts, since cron may start one early."""
    night = schedule.latest_due(now - schedule.time_limit)
    last = history.nights[0].night if history.nights else history.first_day
    return night if last < night else None
