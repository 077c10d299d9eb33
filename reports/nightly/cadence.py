"""Which nights are mailed. Every night has its page."""

from datetime import timedelta
from typing import get_args

from riskward.config.email import EmailSettings, Weekday
from riskward.reports.nightly.verdict import is_news
from riskward.types.report import NightReport


def is_due(report: NightReport, settings: EmailSettings | None) -> bool:
    """Tell whether this night's report is to be mailed."""
    if settings is None or settings.send == "nightly" or is_news(report):
        return True
    if settings.send == "when-needed":
        return False
    # The first night on or after the weekday, so that a missed night skips no week.
    days_since = (report.night.weekday() - get_args(Weekday).index(settings.weekday)) % 7
    weekday = report.night - timedelta(days_since)
    return report.previous_night is None or report.previous_night < weekday
