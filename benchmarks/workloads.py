"""Simulated checkup files of any size and shape, for timing."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

CHUNK_CELLS = 10_000_000


@dataclass(frozen=True)
class Shape:
    rows: int
    features: int = 30
    categories: int = 1
    """How many of the features are categories."""
    prevalence: float = 0.12
    outcomes: int = 1
    decimals: int = 2
    messy: float = 0.0
    """The share of number cells that come with a flag or a remark."""

    def __str__(self) -> str:
        notes = {
            f"{self.categories} categories": self.categories > 1,
            f"{self.prevalence:.0%} positives": self.prevalence != Shape.prevalence,
            f"{self.outcomes} outcomes": self.outcomes > 1,
            f"{self.decimals} decimals": self.decimals != Shape.decimals,
            f"{self.messy:.0%} messy cells": self.messy,
        }
        return ", ".join([f"{self.rows:,} x {self.features}", *filter(notes.get, notes)])

    @property
    def outcome_names(self) -> list[str]:
        return [f"y{number}" for number in range(self.outcomes)]


def records(
    shape: Shape, rows: int, first_id: int = 0, share_pending: float = 0.02
) -> pl.DataFrame:
    """Correlated labs, 3% missing, a third skewed and a quarter seasonal, some of curved effect."""
    truth, random = np.random.default_rng(0), np.random.default_rng([1, first_id])
    latent = random.normal(size=(rows, shape.features)) + 0.6 * random.normal(size=(rows, 1))
    frame = {"id": np.arange(first_id, first_id + rows)}
    days = frame["id"] * 730 // max(shape.rows, first_id + rows)
    frame["date"] = np.datetime64("2024-01-01") + days
    latent[:, ::4] += 0.3 * np.sin(2 * np.pi * days / 365.25)[:, None]
    for index, values in enumerate(latent.T):
        if index >= shape.features - shape.categories:
            levels = np.clip(np.round(values * 2), -4, 4).astype(int) + 4
            frame[f"x{index}"] = pl.Series(list("ABCDEFGHI")).gather(levels)
            continue
        lab = 5 * np.exp(0.4 * values) if index % 3 == 0 else 50 + 8 * values
        lab[random.random(rows) < 0.03] = np.nan
        frame[f"x{index}"] = _typed(
            pl.Series(lab.round(shape.decimals), nan_to_null=True), shape, random
        )
    for name in shape.outcome_names:
        telling = latent[:, truth.permutation(shape.features)[:12]]
        logit = telling @ truth.normal(0, 0.3, telling.shape[1]) + 0.3 * np.abs(telling[:, 0])
        logit += np.log(shape.prevalence / (1 - shape.prevalence)) - 0.65
        label = pl.Series((logit + random.logistic(size=rows) > 0).astype(np.int8))
        frame[name] = label.set(pl.Series(random.random(rows) < share_pending), None)
    return pl.DataFrame(frame)


def _typed(values: pl.Series, shape: Shape, random: np.random.Generator) -> pl.Series:
    if not shape.messy:
        return values
    text, draw = values.cast(pl.String), pl.Series(random.random(len(values)) / shape.messy)
    messy = pl.when(draw < 0.4).then("<" + text).when(draw < 0.8).then(text + " H")
    return pl.select(messy.when(draw < 1).then(pl.lit("未查")).otherwise(text)).to_series()


def write(shape: Shape, path: Path) -> Path:
    chunk = CHUNK_CELLS // shape.features
    with path.open("wb") as file:
        for start in range(0, shape.rows, chunk):
            part = records(shape, min(chunk, shape.rows - start), start)
            part.write_csv(file, include_header=start == 0)
    return path
