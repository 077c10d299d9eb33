"""When each date's night is due. It loads no pydantic, so that `status` starts at once."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from riskward.config.settings_file import read_text
from riskward.errors import SettingsError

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
        return self.local(datetime.now(UTC)).date()


def read_timetable(path: Path) -> Timetable:
    """Settings that cannot be read give the default. It is for `read_settings` to refuse them."""
    try:
        table = tomllib.loads(read_text(path)).get("schedule", {})
        parsers: dict[str, Callable[[Any], Any]] = {
            "at": lambda at: time.fromisoformat(str(at)),
            "timezone": ZoneInfo,
            "time_limit_minutes": float,
            "retries": int,
            "retry_minutes": float,
        }
        return Timetable(**{name: parsers[name](table[name]) for name in parsers if name in table})
    except (OSError, KeyError, TypeError, ValueError, SettingsError):
        return Timetable()
