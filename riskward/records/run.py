"""A night, while it runs and afterwards."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Run:
    run_id: int
    night: date
    seconds: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - start, 3)


class OpenAlert(NamedTuple):
    alert_id: int
    severity: str
    outcome: str | None
    raised_on: date
    message: str


@dataclass(frozen=True)
class Night:
    """How a night went, as published."""

    run_id: int
    night: date
    status: str
    error: str | None
    files_loaded: int | None
    scores_written: int | None
    models_trained: int | None
    worklists: Mapping[str, Mapping[str, int]]
    """People to test, by outcome and tier."""
    alerts: Sequence[OpenAlert]
    report: Path
