"""Simulated checkup centres whose true risks are known. Each seed is another centre."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from riskward.models.metrics.logistic import expit, matching_shift

START = date(2025, 1, 1)
"""Monitoring starts here. The history lies before it."""
LABS = 28
PREVALENCE = 0.12
PEOPLE_DIFFER, LOTS_DIFFER = 0.15, 0.05
"""In standard deviations of a lab: from branch to branch, and in one branch from month to month."""


def month_start(month: int) -> date:
    """Return the first day of a month, counted from `START`."""
    years, month = divmod(START.month - 1 + month, 12)
    return date(START.year + years, month + 1, 1)


@dataclass(frozen=True)
class Disturbance:
    """A change in the centre, from the first day of `month` on."""

    month: int = 0
    analyser: float = 0.0
    """The standard deviations that the influential lab's readings gain, in the same people."""
    odds: float = 1.0
    hidden: bool = False
    """Whether the analyser gains just enough to raise the risks as much as `odds` does."""
    reshuffled: bool = False
    """Whether other labs come to carry the risk."""
    branch: str | None = None
    """The only branch whose analyser changes."""


class Centre:
    """A centre with sex, branch and 28 correlated labs, a third skewed and half seasonal."""

    def __init__(self, seed: int, seasons: float = 0.3, branches: int = 0) -> None:
        """`seasons` is the largest amplitude of a lab's yearly wave, in standard deviations.

        With `branches`, there are so many of one size, each with its own people and reagent lots.
        """
        self.branches = [f"b{place + 1:02}" for place in range(branches)]
        self.local = np.random.default_rng([seed, 1])
        self.people = self.local.normal(0, PEOPLE_DIFFER, (branches, LABS))
        self.random = random = np.random.default_rng(seed)
        loadings = random.normal(size=(4, LABS))
        shared = random.uniform(0.1, 0.7, LABS)
        self.loadings = loadings / np.linalg.norm(loadings, axis=0) * np.sqrt(shared)
        self.own = np.sqrt(1 - shared)
        self.amplitudes = seasons * random.uniform(0.3, 1, LABS) * (random.random(LABS) < 0.5)
        self.phases = random.uniform(0, 2 * np.pi, LABS)
        self.skews = random.uniform(0.3, 0.9, LABS) * (np.arange(LABS) % 3 == 2)
        self.gaps = random.uniform(0, 0.3, LABS) * (np.arange(LABS) % 4 == 3)
        self.effects = np.zeros(LABS)
        self.effects[:10] = random.choice([-1, 1], 10) * random.uniform(0.1, 0.35, 10)
        self.effects[0] = random.uniform(0.35, 0.7)
        self.intercept = 0.0
        logits = self._logits(self._levels(random.integers(365, size=20_000)), self.effects)
        cases = np.arange(len(logits)) < PREVALENCE * len(logits)
        self.intercept = matching_shift(logits, cases, np.ones(len(logits)))

    influential = "lab_01"

    def months(
        self, months: range, a_month: int, disturbance: Disturbance | None = None
    ) -> pl.DataFrame:
        """Return checkups with id, day, the features, label, result_day and true_risk."""
        disturbance = disturbance or Disturbance()
        return pl.concat(
            self._month(
                month, a_month, disturbance if month >= disturbance.month else Disturbance()
            )
            for month in months
        )

    def _month(self, month: int, count: int, disturbance: Disturbance) -> pl.DataFrame:
        random, first = self.random, month_start(month)
        offsets = np.sort(random.integers((month_start(month + 1) - first).days, size=count))
        levels = self._levels((first - START).days + offsets)
        places = self.local.integers(len(self.branches) or 1, size=count)
        levels += self.people[places] if self.branches else 0
        male = random.random(count) < 0.5
        effects = np.roll(self.effects, 7) if disturbance.reshuffled else self.effects
        risks = expit(self._logits(levels, effects) + 0.2 * (male - 0.5) + np.log(disturbance.odds))
        labels = random.random(count) < risks
        gain = np.log(disturbance.odds) / effects[0] if disturbance.hidden else disturbance.analyser
        if self.branches:
            levels += self.local.normal(0, LOTS_DIFFER, self.people.shape)[places]
        if disturbance.branch:
            gain = gain * (places == self.branches.index(disturbance.branch))
        levels[:, 0] += gain
        readings = np.where(self.skews > 0, 20 * np.exp(self.skews * levels), 70 + 12 * levels)
        readings[random.random(readings.shape) < self.gaps] = np.nan
        waits = np.where(labels, random.integers(1, 8, count), random.integers(5, 22, count))
        days = np.datetime64(first) + offsets
        return pl.DataFrame(
            {
                "id": [f"{first:%y%m}-{row:05}" for row in range(count)],
                "day": days,
                **{f"lab_{lab + 1:02}": readings[:, lab].round(2) for lab in range(LABS)},
                "sex": pl.Series(["F", "M"]).gather(male.astype(int)),
                "branch": pl.Series(self.branches or ["north", "south", "east"]).gather(
                    places if self.branches else random.integers(3, size=count)
                ),
                "label": labels.astype(np.int8),
                "result_day": days + waits,
                "true_risk": risks,
            },
            nan_to_null=True,
        )

    def _levels(self, days: np.ndarray) -> np.ndarray:
        angle = 2 * np.pi * days[:, None] / 365.25 + self.phases
        season = self.amplitudes * (np.sin(angle) + 0.2 * np.sin(2 * angle))
        shared = self.random.normal(size=(len(days), len(self.loadings))) @ self.loadings
        return season + shared + self.own * self.random.normal(size=(len(days), LABS))

    def _logits(self, levels: np.ndarray, effects: np.ndarray) -> np.ndarray:
        return self.intercept + levels @ effects + 0.08 * levels[:, 1] ** 2


FEATURES = [*(f"lab_{lab + 1:02}" for lab in range(LABS)), "sex", "branch"]


def nights(months: int, *, nightly: bool) -> list[date]:
    """Return the nights to run. Each sees the checkups before it."""
    if nightly:
        return [START + timedelta(day + 1) for day in range((month_start(months) - START).days)]
    return [month_start(month + 1) for month in range(months)]
