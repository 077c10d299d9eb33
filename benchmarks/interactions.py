"""Simulated tables whose risk depends on pairs of features, and some whose risk does not."""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl
from tables import Table

RECORDS = 5000


class Checkups:
    """Eight numbers, one of them skewed and two often missing, and three categories."""

    def __init__(self, count: int, seed: int) -> None:
        self.random = random = np.random.default_rng(seed)
        self.x = x = random.normal(size=(8, count))
        x[1] = 0.4 * x[0] + 0.9 * x[1]
        self.male = random.random(count) < 0.5
        self.smoking = random.choice(3, count, p=[0.5, 0.3, 0.2])
        self.region = random.integers(6, size=count)
        self.absent = random.random((2, count)) < [[0.3], [0.5]]
        self.additive = 0.5 * x[0] - 0.4 * x[1] + 0.3 * abs(x[2]) + 0.3 * self.male - 1.3

    def table(self, name: str, logits: np.ndarray) -> Table:
        """The records as they are seen, with results drawn from these logits."""
        seen = self.x.copy()
        seen[3] = np.exp(seen[3])
        seen[4:6][self.absent] = np.nan
        features = pl.DataFrame({f"x{n}": row for n, row in enumerate(seen)}).fill_nan(None)
        features = features.with_columns(
            sex=pl.Series(np.where(self.male, "M", "F")),
            smoking=pl.Series(np.array(["never", "former", "current"])[self.smoking]),
            region=pl.Series(np.array(list("abcdef"))[self.region]),
        )
        labels = self.random.random(len(logits)) < 1 / (1 + np.exp(-logits))
        return Table(name, features, pl.Series(labels).cast(pl.Int8))


def _numbers(c: Checkups) -> np.ndarray:
    return 0.8 * c.x[0] * c.x[2] + 1.5 * ((c.x[1] > 0.5) & (c.x[3] > 0)) + 0.6 * c.x[6] * c.x[7]


def _categories(c: Checkups) -> np.ndarray:
    by_region = np.array([-1, -0.5, 0, 0, 0.5, 1])[c.region]
    return np.where(c.male, 0.7, -0.7) * c.x[1] + by_region * (c.x[2] + c.smoking - 0.7)


def _missingness(c: Checkups) -> np.ndarray:
    either = c.absent[0] ^ c.absent[1]
    return np.where(c.absent[0], 1, -0.4) * c.x[0] + 1.2 * either + c.absent[1] * c.male - 0.8


def _steps(c: Checkups) -> np.ndarray:
    return 2.0 * ((c.x[0] > 0.3) ^ (c.x[6] > -0.4)) + 1.5 * (abs(c.x[2] - c.x[7]) < 0.6) - 1.5


LOGITS: dict[str, Callable[[Checkups], np.ndarray]] = {
    "numbers": lambda c: c.additive + _numbers(c),
    "categories": lambda c: c.additive + _categories(c),
    "missingness": lambda c: c.additive + _missingness(c),
    "steps": lambda c: c.additive + _steps(c),
    "all-kinds": lambda c: c.additive + 0.6 * (_numbers(c) + _categories(c) + _missingness(c)),
}
WITHOUT_PAIRS: dict[str, Callable[[Checkups], np.ndarray]] = {
    "additive": lambda c: c.additive,
    "noise": lambda c: np.full(len(c.male), -1.0),
}


def simulated(names: list[str], count: int = RECORDS, seed: int = 0) -> Iterator[Table]:
    """The named tables."""
    for name in names:
        checkups = Checkups(count, seed)
        yield checkups.table(name, (LOGITS | WITHOUT_PAIRS)[name](checkups))
