"""A night, while it runs and afterwards."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple


class Failure(NamedTuple):
    """An error that stopped one step, while the night went on."""

    step: str
    outcome: str | None
    error: Exception
    description: str
    """Unlike the error's own text, it quotes no record."""

    @property
    def title(self) -> str:
        """Return the sentence that names the step and its outcome."""
        return f'The step "{self.step}" failed' + (f" for {self.outcome}" if self.outcome else "")


@dataclass(frozen=True)
class Run:
    """A night that is under way, with the time that each step took and those that failed."""

    run_id: int
    night: date
    seconds: dict[str, float] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    is_published: bool = True
    """False in a replay that is not kept, whose views nobody will read."""

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Time a step, and mark any error with its name for `failed_step`."""
        start = time.perf_counter()
        try:
            yield
        except Exception as error:
            vars(error)["step"] = name
            raise
        finally:
            self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - start, 3)


def failed_step(error: BaseException | None) -> str:
    """Return the `Run.step` that an error came from, or "night" if it came from none."""
    return getattr(error, "step", "night")


class OpenAlert(NamedTuple):
    """An alert as the commands show it."""

    alert_id: int
    severity: str
    outcome: str | None
    raised_on: date
    message: str
    state: str = "open"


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


class PublishedNight(NamedTuple):
    """A run that published its night, wholly or in part."""

    night: date
    started_at: datetime
    scheduled: bool


class RunHistory(NamedTuple):
    """The latest nights that were published, newest first. They decide what is still to run."""

    first_day: date
    """The day of the site's first load."""
    nights: Sequence[PublishedNight]

    @classmethod
    def empty(cls) -> "RunHistory":
        """Return a history that finds no night late, for a warehouse that cannot be read."""
        return cls(date.max, [])


class Attempt(NamedTuple):
    """The latest try at a night, which is known even when nothing could be published."""

    night: date
    started_at: datetime
    scheduled: bool
    state: str = "running"
    """Or finished; failed; killed, which the scheduler saw; or interrupted, which nobody did."""
    error: str | None = None


@dataclass(frozen=True)
class Status:
    """What `riskward status` shows."""

    problems: Mapping[str, str]
    """What is wrong, under failed, overdue, warehouse, settings, database, clock or erasure."""
    last_night: Night | None
    running: date | None
    next_night: datetime
    alerts: Sequence[OpenAlert]
    mail_waiting: int
    mail_trouble: str | None
    overrides: Sequence[str] = ()
    """The loads voided or accepted since the last night, which its figures do not reflect."""
