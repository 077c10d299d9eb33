"""Alerts for an inbox whose files do not reach the warehouse."""

from datetime import date

from riskward.config.timetable import DAY
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.inbox import waiting_files
from riskward.types.alert import Alert
from riskward.warehouse.upkeep.runs import note_waiting_files

FILE_WAITING, INBOX_MISSING = "file_waiting", "inbox_missing"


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
        alerts = []
        if late:
            alerts.append(Alert(FILE_WAITING, "action", FILE_WAITING, facts={"files": late}))
        if not had_inbox:
            alerts.append(Alert(INBOX_MISSING, "action", INBOX_MISSING))
        keep_alerts(site, night, None, [FILE_WAITING, INBOX_MISSING], alerts)
