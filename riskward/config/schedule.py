"""When the night runs."""

from datetime import time
from zoneinfo import ZoneInfo

from pydantic import Field

from riskward.config.section import Section


class ScheduleSettings(Section):
    """When `riskward schedule` runs the night."""

    at: time = time(2, 30)
    timezone: ZoneInfo | None = Field(None, examples=["Asia/Shanghai"])
    """Without it, the machine's."""
