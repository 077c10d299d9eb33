"""Storing what a check has found as alerts, in the site's language."""

from collections.abc import Sequence
from datetime import date

from riskward.jobs.runtime.open_site import OpenSite
from riskward.models.monitoring.alert_life import RELAPSE, follow
from riskward.reports.i18n.translator import alert_message
from riskward.types.alert import Alert
from riskward.types.alert_kinds import kinds_raised_by, require_listed
from riskward.warehouse.monitoring.alerts import read_episodes, save_episode


def keep_alerts(
    site: OpenSite, night: date, outcome: str | None, check: str, alerts: Sequence[Alert]
) -> None:
    """Keep these alerts open and clear the check's others, for one outcome or (None) for all."""
    for alert in alerts:
        require_listed(alert, check)
    database = site.warehouse.database
    known = read_episodes(database, outcome, kinds_raised_by(check), since=night - RELAPSE)
    for episode in follow(known, alerts, night):
        in_future = episode.alert.outcome in site.warehouse.layout.windows
        message = alert_message(episode.alert, site.settings.language, in_future=in_future)
        save_episode(database, episode, message)
