"""Keeps a wrong clock from doing lasting harm.

A site's dates can lie after today for two reasons. If the clock was ahead and is right again,
they are brought back. If it is behind now, the night is refused, since it would misdate its loads.
"""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise

from riskward.config.schedule import DAY
from riskward.errors import ClockBehindError
from riskward.types.run import Attempt
from riskward.warehouse.working import Warehouse

# A longer pause between two runs may be a jump of the clock.
MAX_PAUSE = timedelta(days=7)
# A clock that has kept its new date for this long is taken to be right.
PROBATION = timedelta(days=30)


def correct_future_dates(
    warehouse: Warehouse, attempt: Attempt, today: date, *, trust_clock: bool
) -> None:
    """Move the site's dates that lie after today to this night, unless the clock is behind."""
    days = warehouse.database.column("runs/active_days", today=today)
    if not days or days[-1] <= today:
        return
    first_day = warehouse.database.value("runs/first_day")
    if not trust_clock and _is_clock_behind(days, first_day, today):
        raise ClockBehindError(
            f"The clock says {today}, but this site was in use until {days[-1]}. Set the clock. "
            "If it is right and those dates are wrong, run `riskward run --trust-clock` once."
        )
    with warehouse.transaction():
        warehouse.database.run("runs/redate", **attempt._asdict(), today=today)


def _is_clock_behind(days: Sequence[date], first_day: date, today: date) -> bool:
    """Tell whether the later days follow on from the earlier ones, rather than after a jump."""
    future = [day for day in days if day > today]
    if future[-1] - today <= DAY:
        return False  # A change of time zone does this.
    if first_day > today:
        return True
    jump = future[0] - max(day for day in days if day <= today)
    return jump <= future[-1] - future[0]


def trusted_day(warehouse: Warehouse) -> date:
    """Return today, or the day before a recent jump of the clock, which may yet prove wrong."""
    today, shown = datetime.now().date(), warehouse.database.column("runs/clock_days")
    days: list[date] = sorted({day for day in shown if day < today} | {today})
    for before, after in pairwise(days):
        if after - before > MAX_PAUSE and today - after < PROBATION:
            return before
    return today
