"""Files that have had their time."""

from contextlib import suppress
from datetime import date

from riskward.config.folder import SiteFolder
from riskward.jobs.recovery import filed
from riskward.reports.outbox import Outbox
from riskward.warehouse.upkeep import expired_loads, latest_night
from riskward.warehouse.working import Warehouse


def delete_expired(folder: SiteFolder, warehouse: Warehouse) -> None:
    """A file that was set aside is the only copy of its records, so it stays, as does due mail."""
    expired = expired_loads(warehouse)
    for load_id, _, path in filed(folder.archive):
        if load_id in expired:
            path.unlink()
    today, days = latest_night(warehouse), warehouse.settings.retention.report_days
    for path in [*folder.reports.glob("*.html"), *folder.outbox.glob("*.eml")]:
        with suppress(ValueError):
            is_old = (today - date.fromisoformat(path.stem.removesuffix("-failed"))).days > days
            if is_old and path not in Outbox(folder.outbox).waiting():
                path.unlink()
