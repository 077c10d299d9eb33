"""The monitoring views, as the records that a report draws."""

from collections.abc import Mapping
from datetime import date
from itertools import groupby
from typing import Any, TypeVar

from riskward.records.figures import (
    Balance,
    Band,
    Calibration,
    CapacityStep,
    Estimate,
    FeatureDrift,
    FeatureMonth,
    Quality,
    Subgroup,
    TierMonth,
    TierMove,
)
from riskward.records.scorecard import Tier
from riskward.warehouse.database import Database

Record = TypeVar("Record")


def build(record: type[Record], row: Mapping[str, Any], **given: Any) -> Record:
    """Each field from the column of its name. With `_lower` and `_upper` it is an estimate."""
    names = record.__annotations__.keys() - given.keys()
    return record(**{name: _field(row, name) for name in names}, **given)


class Views:
    """Those of one outcome."""

    def __init__(self, database: Database, outcome: str) -> None:
        self.database, self.outcome = database, outcome
        [(first, last, last_sizable)] = database.rows("report/months", outcome=outcome)
        self.months = {"outcome": outcome, "first": first, "last": last}
        self.sizable_months = {**self.months, "last": last_sizable}

    def quality(self) -> Quality | None:
        overall = [row for row in self._recent("calibration") if row["mean_risk"] is not None]
        if not overall:
            return None
        tiers = [row for row in self._recent("tier_outcomes") if row["results"]]
        steps = [row for row in self._recent("capacity_curve") if row["reason"] is None]
        return build(
            Quality,
            overall[0],
            overall=build(Calibration, overall[0]),
            curve=tuple(_band(row, "observed_rate") for row in self._recent("calibration_curve")),
            tiers=tuple(_band(row, "ppv", row["tier"]) for row in reversed(tiers)),
            capacity=tuple(build(CapacityStep, row) for row in steps),
        )

    def subgroups(self) -> tuple[Subgroup, ...]:
        rows = self.database.dicts("report/subgroups", outcome=self.outcome)
        return tuple(build(Subgroup, row) for row in rows)

    def calibration(self) -> tuple[Calibration, ...]:
        return tuple(build(Calibration, row) for row in self._monthly("calibration"))

    def balance(self) -> tuple[Balance, ...]:
        return tuple(build(Balance, row) for row in self._monthly("class_balance"))

    def tier_months(self) -> tuple[TierMonth, ...]:
        rows = self.database.rows("report/tier_months", **self.sizable_months)
        return tuple(TierMonth(*row) for row in rows)

    def moves(self, night: date) -> tuple[TierMove, ...]:
        rows = self.database.rows("report/moves", outcome=self.outcome, night=night)
        return tuple(TierMove(*row) for row in rows)

    def features(self) -> tuple[FeatureDrift, ...]:
        rows = self.database.dicts("report/features", **self.sizable_months)
        features = (list(months) for _, months in groupby(rows, lambda row: row["feature"]))
        return tuple(
            build(
                FeatureDrift, months[-1], months=tuple(build(FeatureMonth, row) for row in months)
            )
            for months in features
        )

    def _recent(self, view: str) -> list[dict[str, Any]]:
        return self.database.dicts("report/recent", view=view, outcome=self.outcome)

    def _monthly(self, view: str) -> list[dict[str, Any]]:
        return self.database.dicts("report/monthly", view=view, **self.months)


def _band(row: Mapping[str, Any], rate: str, *tiers: Tier) -> Band:
    return build(Band, row, rate=_field(row, rate), tiers=tiers)


def _field(row: Mapping[str, Any], name: str) -> Any:
    if f"{name}_lower" not in row:
        return row[name]
    parts = row[name], row[f"{name}_lower"], row[f"{name}_upper"]
    return None if None in parts else Estimate(*parts)
