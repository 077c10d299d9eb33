"""The monitoring views, as the records that a report draws."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any, Self, TypeVar

from riskward.types.figures import (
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
from riskward.types.scorecard import Tier
from riskward.warehouse.db.database import Database

Record = TypeVar("Record")


def build(record: type[Record], row: Mapping[str, Any], **given: Any) -> Record:
    """Each field from the column of its name. With `_lower` and `_upper` it is an estimate."""
    names = record.__annotations__.keys() - given.keys()
    return record(**{name: _field(row, name) for name in names}, **given)


@dataclass(frozen=True)
class Views:
    """Those of one outcome, over the months to chart."""

    outcome: str
    first: date | None
    last: date | None
    last_sizable: date | None

    @classmethod
    def of(cls, database: Database, outcome: str) -> Self:
        return cls(outcome, *database.rows("report/months", outcome=outcome)[0])

    def quality(self, database: Database) -> Quality | None:
        def recent(view: str) -> list[dict[str, Any]]:
            return database.dicts("report/recent", view=view, outcome=self.outcome)

        overall = [row for row in recent("calibration") if row["mean_risk"] is not None]
        if not overall:
            return None
        tiers = [row for row in recent("tier_outcomes") if row["results"]]
        steps = [row for row in recent("capacity_curve") if row["reason"] is None]
        return build(
            Quality,
            overall[0],
            overall=build(Calibration, overall[0]),
            curve=tuple(_band(row, "observed_rate") for row in recent("calibration_curve")),
            tiers=tuple(_band(row, "ppv", row["tier"]) for row in reversed(tiers)),
            capacity=tuple(build(CapacityStep, row) for row in steps),
        )

    def subgroups(self, database: Database) -> tuple[Subgroup, ...]:
        rows = database.dicts("report/subgroups", outcome=self.outcome)
        return tuple(build(Subgroup, row) for row in rows)

    def calibration(self, database: Database) -> tuple[Calibration, ...]:
        return tuple(build(Calibration, row) for row in self._monthly(database, "calibration"))

    def balance(self, database: Database) -> tuple[Balance, ...]:
        return tuple(build(Balance, row) for row in self._monthly(database, "class_balance"))

    def tier_months(self, database: Database) -> tuple[TierMonth, ...]:
        rows = database.rows("report/tier_months", **vars(self))
        return tuple(TierMonth(*row) for row in rows)

    def moves(self, database: Database, night: date) -> tuple[TierMove, ...]:
        rows = database.rows("report/moves", outcome=self.outcome, night=night)
        return tuple(TierMove(*row) for row in rows)

    def features(self, database: Database) -> tuple[FeatureDrift, ...]:
        rows = database.dicts("report/features", **vars(self))
        features = (list(months) for _, months in groupby(rows, lambda row: row["feature"]))
        return tuple(
            build(
                FeatureDrift, months[-1], months=tuple(build(FeatureMonth, row) for row in months)
            )
            for months in features
        )

    def _monthly(self, database: Database, view: str) -> list[dict[str, Any]]:
        return database.dicts("report/monthly", view=view, **vars(self))


def _band(row: Mapping[str, Any], rate: str, *tiers: Tier) -> Band:
    return build(Band, row, rate=_field(row, rate), tiers=tiers)


def _field(row: Mapping[str, Any], name: str) -> Any:
    if f"{name}_lower" not in row:
        return row[name]
    parts = row[name], row[f"{name}_lower"], row[f"{name}_upper"]
    return None if None in parts else Estimate(*parts)
