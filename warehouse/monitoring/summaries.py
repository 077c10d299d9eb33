"""The monthly summaries behind the monitoring views, and what monitoring reads from them."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from riskward.types.monitoring import WATCHED_MONTHS, ResultSupply, SuspectedOffset, to_date
from riskward.warehouse.monitoring.subgroups import read_subgroups
from riskward.warehouse.working import Warehouse

Figures = Mapping[date | None, Mapping[str, float | None]]


class Changes(NamedTuple):
    periods: Sequence[date]
    new_model: bool


class Summaries:
    """One outcome's. Its steps share temporary tables, so take them in order, in a transaction."""

    def __init__(self, warehouse: Warehouse, outcome: str, model_id: int | None) -> None:
        self._database, settings = warehouse.database, warehouse.settings
        self._subgroups = read_subgroups(warehouse)
        self._context: dict[str, Any] = {
            "outcome": outcome,
            "model_id": model_id,
            "has_dates": bool(settings.records.date),
            "result_days": settings.result_days,
            "subgroups": self._subgroups,
        }
        self._context["salt"] = f"{settings.digest()}{[each.bands for each in self._subgroups]}"
        [(since, first)] = self._database.rows("monitoring/earliest_change", **self._context)
        self._context |= {"since": since or date.max, "first_version": first or 0}
        [(periods, new_model)] = self._database.rows("monitoring/changes", **self._context)
        self.changes = Changes(periods or (), new_model)

    def strata(self) -> pl.DataFrame:
        return self._database.frame("monitoring/strata", **self._context)

    def untested(self) -> pl.DataFrame:
        """Return the results and the untested by band of risk, for the months that have both."""
        return self._database.frame("monitoring/untested", **self._context)

    def summarise(self, weights: pl.DataFrame, estimates: pl.DataFrame) -> None:
        """Sum up the changed months. Where a month has estimates, they replace its weights."""
        self._database.run(
            "monitoring/summarise", weights=weights, estimates=estimates, **self._context
        )

    def judged(self) -> pl.DataFrame:
        return self._database.frame("monitoring/judged", **self._context)

    def needs_stand_in(self) -> bool:
        """Whether the results are too few, and the cross-validation is yet to be summed up."""
        is_stale = self.changes.new_model or self._context["since"] == date.min
        return bool(
            self._database.value("monitoring/needs_stand_in", is_stale=is_stale, **self._context)
        )

    def held_out(self) -> pl.DataFrame:
        """Gather the cross-validation, and return its bands of risk as `untested` does."""
        any_ = self._database.value("monitoring/has_untested", **self._context)
        return self._database.frame("monitoring/held_out", has_untested=any_, **self._context)

    def tally_held_out(self, estimates: pl.DataFrame) -> pl.DataFrame:
        """Sum up the cross-validation, and return its results, weighted to stand for everyone."""
        return self._database.frame(
            "monitoring/tally_held_out", estimates=estimates, **self._context
        )

    def save_quality(self, basis: str, figures: Figures) -> None:
        """By period. Those under None are the pooled ones."""
        rows = [{"period": period, **row} for period, row in figures.items()]
        frame = None
        if rows:
            frame = pl.DataFrame(rows, dict.fromkeys(rows[0], pl.Float64) | {"period": pl.Date})
        self._database.run("monitoring/save_quality", basis=basis, figures=frame, **self._context)

    def rates(self) -> pl.DataFrame:
        return self._database.frame("monitoring/rates", periods=WATCHED_MONTHS, **self._context)

    def supply(self) -> ResultSupply:
        return ResultSupply(*self._database.rows("monitoring/supply", **self._context)[0])

    def save_watch(self, charts: pl.DataFrame, shifts: pl.DataFrame) -> None:
        self._database.run("monitoring/save_watch", charts=charts, shifts=shifts, **self._context)

    def finish(self, suspicion: SuspectedOffset | None) -> None:
        onset, offset = (to_date(suspicion.onset), suspicion.offset) if suspicion else (None, None)
        self._database.run("monitoring/finish", onset=onset, offset=offset, **self._context)
