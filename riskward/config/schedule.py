"""When the night runs."""

from datetime import time
from zoneinfo import ZoneInfo

from riskward.config.section import Section


class ScheduleSettings(Section):
    """When `riskward schedule` runs the night."""

    at: time = time(2, 30)
    timezone: ZoneInfo | None = None
    """Such as "Asia/Shanghai". Without it, the machine's."""
