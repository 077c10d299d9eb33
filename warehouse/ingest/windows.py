"""The results of outcomes in the future, which follow from each person's later values."""

from math import ceil

from riskward.errors import SettingsError
from riskward.warehouse.working import Warehouse

FOLLOWED_SHARE = 1 / 3
"""How far into its window a person must still be seen for a checkup to count as negative.

Those who drop out had less time to show as cases. As in a life table, counting the later ones in
full and the earlier ones not at all evens that out. The line is short of a half because the last
visit of those who stay also comes well before the window's end.
"""


def refresh_windows(warehouse: Warehouse) -> None:
    """Bring the results up to date with the records and the calendar. Call it in a transaction."""
    layout = warehouse.layout
    warehouse.database.run("windows/drop_former", outcomes=list(layout.windows))
    for outcome, window in layout.windows.items():
        if (field := layout[outcome]).type not in ("number", "category"):
            raise SettingsError(
                f'riskward.toml: "{outcome}" has within_days, so its values are a feature, and it '
                f'cannot be "{field.type}". Give it the kind "number" or "category" in [columns].'
            )
        warehouse.database.run(
            "windows/refresh",
            outcome=outcome,
            field=field,
            window=window,
            days=window.days,
            followed_days=ceil(FOLLOWED_SHARE * window.days),
            result_days=warehouse.settings.result_days,
        )


def close_windows(warehouse: Warehouse, run_id: int) -> None:
    """Close the windows that have run out by tonight, whether or not a file came."""
    if warehouse.layout.windows:
        with warehouse.transaction():
            refresh_windows(warehouse)
            warehouse.database.run("windows/claim", run_id=run_id)
