"""Alerts, in the site's language."""

from collections.abc import Collection, Sequence
from datetime import date

from riskward.jobs.runtime.open_site import OpenSite
from riskward.models.monitoring.alert_life import RELAPSE, follow
from riskward.reports.i18n.translator import alert_message
from riskward.types.alert import Alert
from riskward.warehouse.monitoring.alerts import read_episodes, save_episode


def keep_alerts(
    site: OpenSite,
    night: date,
    outcome: str | None,
    kinds: Collection[str],
    alerts: Sequence[Alert],
) -> None:
    """Of these kinds, exactly these alerts stand: for one outcome, or with None, for the site."""
    database = site.warehouse.database
    known = read_episodes(database, outcome, kinds, since=night - RELAPSE)
    for episode in follow(known, alerts, night):
        save_episode(database, episode, alert_message(episode.alert, site.settings.language))
