"""What the warehouse knows about the files that are no longer to be kept."""

from datetime import date

from riskward.warehouse.working import Warehouse


def expired_loads(warehouse: Warehouse) -> set[int]:
    days = warehouse.settings.retention.archive_days
    return {load_id for (load_id,) in warehouse.database.rows("upkeep/expired_loads", days=days)}


def latest_night(warehouse: Warehouse) -> date:
    night: date = warehouse.database.value("upkeep/today")
    return night
