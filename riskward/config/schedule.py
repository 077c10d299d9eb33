"""When the night runs."""

import tomllib
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator

from riskward.config.section import Section
from riskward.config.text import read_text
from riskward.errors import RefusedError, SettingsError

DAY, MINUTES_A_DAY = timedelta(days=1), 24 * 60


class ScheduleSettings(Section):
    """When `riskward schedule` runs the night, and when `riskward status` expects it."""

    at: time = time(2, 30)
    timezone: ZoneInfo | None = Field(default=None, examples=["Asia/Shanghai"])
    """Without it, the machine's."""
    time_limit_minutes: float = Field(default=120, gt=0, lt=MINUTES_A_DAY)
    """A night that takes longer is stopped, and one that is this late is overdue."""
    retries: int = Field(default=2, ge=0, le=10)
    """How often a failed night is tried again before it is mailed as FAILED."""
    retry_minutes: float = Field(default=10, ge=0, lt=MINUTES_A_DAY)
    """The wait before such a try."""

    @field_validator("at", mode="before")
    @classmethod
    def _on_the_wall_clock(cls, at: object) -> time:
        """Read a time of day. Pydantic alone would take `at = 230` for seconds after midnight."""
        try:
            if isinstance(at, str | time) and not (parsed := time.fromisoformat(str(at))).tzinfo:
                return parsed
        except ValueError:
            pass
        raise ValueError('write it like "02:30", and give any zone as timezone')

    def due_at(self, night: date) -> datetime:
        """Return when a night is due, in UTC.

        A time that the clocks skip falls just after the change. A repeated one counts once, first.
        """
        return datetime.combine(night, self.at, self.timezone).astimezone(UTC)

    def latest_due(self, now: datetime) -> date:
        """Return the latest night whose time has come."""
        night = self.local(now).date()
        while self.due_at(night) > now:
            night -= DAY
        return night

    def local(self, moment: datetime) -> datetime:
        """Return a moment in the site's time zone."""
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


def read_schedule(path: Path) -> ScheduleSettings:
    """Read `[schedule]` alone, so that a mistake in another setting does not move the night.

    If it is wrong itself, return the default. `read_settings` then names the mistake.
    """
    try:
        return ScheduleSettings.from_known_keys(tomllib.loads(read_text(path))["schedule"])
    except (OSError, KeyError, TypeError, ValueError, SettingsError):
        return ScheduleSettings()
