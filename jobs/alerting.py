"""Alerts, in the site's language."""

from collections.abc import Collection, Sequence
from datetime import date

from riskward.jobs.opening import OpenSite
from riskward.records.alert import Alert
from riskward.reports.words import alert_message
from riskward.warehouse.alerts import keep_open


def keep_alerts(
    site: OpenSite,
    night: date,
    outcome: str | None,
    kinds: Collection[str],
    alerts: Sequence[Alert],
) -> None:
    """Of these kinds, exactly these alerts stand."""
    worded = [(alert, alert_message(alert, site.settings.language)) for alert in alerts]
    keep_open(site.warehouse, night, outcome, kinds, worded)
