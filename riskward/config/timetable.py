"""When each date's night is due. It loads no pydantic, so that `status` starts at once."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from riskward.config.settings_file import read_text
from riskward.errors import RefusedError, SettingsError

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Timetable:
    """`ScheduleSettings` says what each field means."""

    at: time = time(2, 30)
    timezone: ZoneInfo | None = None
    time_limit_minutes: float = 120
    retries: int = 2
    retry_minutes: float = 10

    def due_at(self, night: date) -> datetime:
        """A time that the clocks skip comes just after the change; a repeated one comes first."""
        return datetime.combine(night, self.at, self.timezone).astimezone(UTC)

    def latest_due(self, now: datetime) -> date:
        night = self.local(now).date()
        while self.due_at(night) > now:
            night -= DAY
        return night

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.timezone)

    def today(self) -> date:
        """Return the date in the site's time zone."""
        return self.local(datetime.now(UTC)).date()

    def night_to_run(self, as_of: date | None) -> date:
        """Return the night that was asked for, by default today's. A future one is refused."""
        today = self.today()
        if as_of and as_of > today:
            raise RefusedError(
                f"{as_of} is in the future: at this site it is {today}. "
                "Give an earlier date, or none. Nothing was changed."
            )
        return as_of or today

    @property
    def time_limit(self) -> timedelta:
        """Return how long a night may take."""
        return timedelta(minutes=self.time_limit_minutes)


def read_timetable(path: Path) -> Timetable:
    """Read `[schedule]`, or give the default if it is wrong. `read_settings` refuses it then."""
    try:
        table = tomllib.loads(read_text(path)).get("schedule", {})
        parsers: dict[str, Callable[[Any], Any]] = {
            "at": lambda at: time.fromisoformat(str(at)).replace(tzinfo=None),
            "timezone": ZoneInfo,
            "time_limit_minutes": _minutes,
            "retries": lambda retries: max(0, int(retries)),
            "retry_minutes": _minutes,
        }
        return Timetable(**{name: parsers[name](table[name]) for name in parsers if name in table})
    except (OSError, KeyError, TypeError, ValueError, OverflowError, SettingsError):
        return Timetable()


def _minutes(setting: Any) -> float:
    if not timedelta(0) <= timedelta(minutes=float(setting)) < DAY:
        raise ValueError(setting)
    return float(setting)
