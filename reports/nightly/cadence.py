"""Which nights are mailed. Every night has its page."""

from datetime import timedelta
from typing import get_args

from riskward.config.email import EmailSettings, Weekday
from riskward.reports.nightly.concerns import concerns
from riskward.types.report import NightReport


def is_due(report: NightReport, settings: EmailSettings | None) -> bool:
    """Tell whether this night's report is to be mailed."""
    if settings is None or settings.send == "nightly" or _is_news(report):
        return True
    if settings.send == "when-needed":
        return False
    # The first night on or after the weekday, so that a missed night skips no week.
    days_since = (report.night.weekday() - get_args(Weekday).index(settings.weekday)) % 7
    weekday = report.night - timedelta(days_since)
    return report.previous_night is None or report.previous_night < weekday


def _is_news(report: NightReport) -> bool:
    """Tell whether something needs doing, or is to be watched from tonight on."""
    standing = (each for outcome in report.outcomes for each in concerns(report, outcome))
    is_new = any(each.raised_on == report.night for each in report.alerts)
    return is_new or any(each.alert.severity == "action" for each in standing)
