"""Alerts for an inbox whose files do not reach the warehouse."""

from datetime import date

from riskward.config.schedule import DAY
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.inbox import waiting_files
from riskward.types.alert_kinds import alert_for
from riskward.warehouse.upkeep.runs import note_waiting_files


def watch_inbox(site: OpenSite, night: date, *, had_inbox: bool) -> None:
    """Raise an alert for files that have waited more than a night, or for a lost inbox.

    A file has waited that long if an earlier night left it too, or if it stalled a day ago.
    """
    files = waiting_files(site.folder.inbox)
    with site.warehouse.transaction():
        left_before = note_waiting_files(site.warehouse, [file.inode for file in files], night)
        late = sum(
            file.inode in left_before or file.stalled_seconds > DAY.total_seconds()
            for file in files
        )
        alerts = [alert_for("file_waiting", files=late)] if late else []
        if not had_inbox:
            alerts.append(alert_for("inbox_missing"))
        keep_alerts(site, night, None, "inbox", alerts)
