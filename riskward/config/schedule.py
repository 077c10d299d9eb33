"""When the night runs."""

from datetime import time
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator

from riskward.config.section import Section
from riskward.config.timetable import Timetable

MINUTES_A_DAY = 24 * 60


class ScheduleSettings(Section):
    """When `riskward schedule` runs the night, and when `riskward status` expects it."""

    at: time = Timetable.at
    timezone: ZoneInfo | None = Field(None, examples=["Asia/Shanghai"])
    """Without it, the machine's."""
    time_limit_minutes: float = Field(Timetable.time_limit_minutes, gt=0, lt=MINUTES_A_DAY)
    """A night that takes longer is stopped, and one that is this late is overdue."""
    retries: int = Field(Timetable.retries, ge=0, le=10)
    """How often a failed night is tried again before it is mailed as FAILED."""
    retry_minutes: float = Field(Timetable.retry_minutes, ge=0, lt=MINUTES_A_DAY)
    """The wait before such a try."""

    @field_validator("at", mode="before")
    @classmethod
    def _on_the_wall_clock(cls, at: object) -> time:
        """Pydantic alone would read `at = 230` as seconds after midnight."""
        try:
            if isinstance(at, str | time) and not (parsed := time.fromisoformat(str(at))).tzinfo:
                return parsed
        except ValueError:
            pass
        raise ValueError('write it like "02:30", and give any zone as timezone')
