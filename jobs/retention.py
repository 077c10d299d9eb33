"""Files that have had their time."""

from contextlib import suppress
from datetime import date

from riskward.config.folder import SiteFolder
from riskward.jobs.recovery import filed
from riskward.reports.due_mail import waiting_in
from riskward.warehouse.upkeep import expired_loads, latest_night
from riskward.warehouse.working import Warehouse


def delete_expired(folder: SiteFolder, warehouse: Warehouse) -> None:
    """A file that was set aside is the only copy of its records, so it stays, as does due mail."""
    expired = expired_loads(warehouse)
    for load_id, _, path in filed(folder.archive):
        if load_id in expired:
            path.unlink()
    # A mistyped `--as-of` must not age everything at once.
    today = min(latest_night(warehouse), date.today())
    days = warehouse.settings.retention.report_days
    for path in folder.reports.glob("*.html"):
        with suppress(ValueError):
            if (today - date.fromisoformat(path.stem.removesuffix("-failed"))).days > days:
                path.unlink()
    unaddressed = sorted({*folder.outbox.glob("*.eml")} - {*waiting_in(folder.outbox)})
    for path in unaddressed[: -warehouse.settings.retention.mails]:
        path.unlink()
