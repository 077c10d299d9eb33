"""The latest records' features, which monitoring reads once for all outcomes, if at all."""

from concurrent.futures import Executor, Future
from functools import cached_property

import polars as pl

from riskward.models.monitoring.feature_months import feature_months
from riskward.models.monitoring.signals import Signal, signals
from riskward.types.monitoring import Checkups
from riskward.warehouse.monitoring import arrivals
from riskward.warehouse.working import Warehouse

Summed = tuple[Checkups, list[Signal], pl.DataFrame | None]


class Features:
    """NumPy sums them up on another thread, while DuckDB sums up the results."""

    def __init__(self, warehouse: Warehouse, beside: Executor) -> None:
        self._warehouse, self._beside = warehouse, beside
        self._summing: Future[Summed] | None = None

    @property
    def are_read(self) -> bool:
        return self._summing is not None

    def start(self) -> Future[Summed]:
        if self._summing is None:
            self._summing = self._beside.submit(_summed, *arrivals.sample_checkups(self._warehouse))
        return self._summing

    @cached_property
    def result(self) -> tuple[Checkups, list[Signal]]:
        """By now their months are stored."""
        checkups, found, months = self.start().result()
        arrivals.save_feature_months(self._warehouse, months)
        return checkups, found


def _summed(checkups: Checkups, sizes: pl.DataFrame) -> Summed:
    if checkups.features.is_empty():
        return checkups, [], None
    return (
        checkups,
        signals(checkups),
        feature_months(checkups).join(sizes, "period", maintain_order="left"),
    )
