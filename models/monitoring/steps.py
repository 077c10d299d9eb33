"""Sudden, lasting changes in a daily series that also follows the seasons.

A step is a regressor on top of the series' usual movement, fitted by generalised least squares.
So one test serves every length of history. With years of it, the same season is the reference;
with weeks, the days before the step are, since no season turns that sharply.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.monitoring.series import (
    MONTH,
    NOISES,
    SEASONS,
    YEAR,
    Blocks,
    DailySeries,
    covariance_of,
    pool,
    sums,
)
from riskward.types.alert import RECENT_DAYS

SMALLEST_STEP = 0.25
"""In standard deviations or logits. Enough records make any smaller step significant too."""
HYSTERESIS = 0.7
MAX_STEPS = 6
STEP_PENALTY = 3.0
"""The log odds against a step somewhere in a series."""
STRETCH_DAYS, BEFORE, AFTER = 15, 12, 6
"""So many stretches, on each side of an onset, are compared with earlier years."""
MAX_YEARS = 3


@dataclass(frozen=True)
class Step:
    """The net change of the latest episode, which may be made of several steps."""

    onset: int
    latest: int
    """The day of the episode's last step."""
    size: float
    contrast: Floats
    """The daily weights that give `size` from the means, and so the step in other units too."""


class _StepFit(NamedTuple):
    log_evidence: float
    positions: list[int]
    inverse: Floats


def find_step(
    series: DailySeries, *, critical: float, since: int, least: float, standing: bool
) -> Step | None:
    """Return the latest episode, if it moved after `since` and is large, certain and no season.

    `critical` is the z that counts as certain, and `least` the precision that a step needs on
    each side of it. With an alert `standing`, less will do, so that it does not flicker.
    """
    hysteresis = HYSTERESIS if standing else 1
    if len(series.days) < 2 or not _passes_screen(series, hysteresis * critical, since, least):
        return None
    blocks = pool(series, recent_width=1)
    fit = max(
        (
            _fit(blocks, season, noise, critical, least, standing)
            for season, noise in product(range(len(SEASONS)), range(len(NOISES)))
        ),
        key=lambda fit: fit.log_evidence,
    )
    positions = sorted(fit.positions)
    design = (np.arange(len(blocks.means))[:, None] >= np.array([0, *positions])).astype(float)
    covariance = np.linalg.inv(design.T @ fit.inverse @ design)
    contrasts = covariance @ design.T @ fit.inverse
    sizes = (contrasts @ blocks.means)[1:]
    episode: list[int] = []
    for index in np.flatnonzero(np.abs(sizes) >= SMALLEST_STEP / 2).tolist():
        day = blocks.starts[positions[index]]
        if episode and day - blocks.starts[positions[episode[-1]]] > RECENT_DAYS:
            episode = []
        episode.append(index)
    if not episode:
        return None
    chosen = np.array(episode) + 1
    size = float(sizes[episode].sum())
    error = np.sqrt(covariance[np.ix_(chosen, chosen)].sum())
    latest = int(blocks.starts[positions[episode[-1]]])
    if latest < since or abs(size) < hysteresis * max(SMALLEST_STEP, critical * error):
        return None
    main = max(episode, key=lambda index: sizes[index] * np.sign(size))
    by_day = (contrasts[chosen].sum(axis=0) / blocks.precisions)[blocks.member] * series.precisions
    step = Step(int(blocks.starts[positions[main]]), latest, size, by_day)
    return None if _is_seasonal(series, step) else step


def _passes_screen(series: DailySeries, critical: float, since: int, least: float) -> bool:
    """Take a lenient look at weekly means, which spares most series the full search."""
    blocks = pool(series, recent_width=7)
    residual = _without(np.linalg.inv(covariance_of(blocks, 0, 0)), 0)
    sizes, scores = _candidates(residual, blocks, least)
    large = (np.abs(sizes) >= SMALLEST_STEP / 2) & (scores >= 0.7 * critical)
    return bool((large & (blocks.starts >= since - MONTH)).any())


def _fit(
    blocks: Blocks, season: int, noise: int, critical: float, least: float, standing: bool
) -> _StepFit:
    """Add the clearest step while one stands out, and penalise the likelihood for each."""
    covariance = covariance_of(blocks, season, noise)
    inverse = np.linalg.inv(covariance).astype(np.float64)
    residual = _without(inverse, 0)
    positions: list[int] = []
    while len(positions) < MAX_STEPS:
        scores = _candidates(residual, blocks, least)[1]
        if scores.max() < critical * (HYSTERESIS if standing and not positions else 0.9):
            break
        positions.append(int(scores.argmax()))
        residual = _without(residual, positions[-1])
    misfit = blocks.means @ residual @ blocks.means + np.linalg.slogdet(covariance)[1]
    penalty = len(positions) * (STEP_PENALTY + np.log(len(blocks.means)))
    penalty -= STEP_PENALTY * bool(standing and positions)
    penalty += SEASONS[season][2] + NOISES[noise][2]
    return _StepFit(-(misfit + np.log(inverse.sum())) / 2 - penalty, positions, inverse)


def _without(residual: Floats, position: int) -> Floats:
    """Project a step at this block out of the precision matrix."""
    column = residual[:, position:].sum(axis=1)
    projected: Floats = residual - np.outer(column, column) / column[position:].sum()
    return projected


def _candidates(residual: Floats, blocks: Blocks, least: float) -> tuple[Floats, Floats]:
    """Return the size and the absolute z of one more step, at each block."""
    pull = np.cumsum((residual @ blocks.means)[::-1])[::-1]
    information = residual[::-1, ::-1].cumsum(axis=0).cumsum(axis=1).diagonal()[::-1]
    after = np.cumsum(blocks.precisions[::-1])[::-1]
    possible = (np.minimum(after, after[0] - after) >= least) & (information > 1e-6)
    information = np.where(possible, information, np.inf)
    return pull / information, np.abs(pull) / np.sqrt(information)


def _is_seasonal(series: DailySeries, step: Step) -> bool:
    """Tell whether the same weeks of earlier years, whatever their shape, explain the step.

    That is so of a season that starts on one day, and of a low month followed by a high one.
    """
    now, now_precision = _stretches(series, [step.onset])
    # A day early, since the first of a month is not always 365 days after the last.
    years = [step.onset - round(YEAR * back) - 1 for back in range(1, MAX_YEARS + 1)]
    then, then_precision = _stretches(series, years)
    weights = now_precision * then_precision / np.maximum(now_precision + then_precision, 1e-9)
    gaps = weights * (now - then)
    if weights[BEFORE:].sum() < now_precision[BEFORE:].sum() / 4:
        return False
    before = gaps[:BEFORE].sum() / max(weights[:BEFORE].sum(), 1e-9)
    change = gaps[BEFORE:].sum() / weights[BEFORE:].sum() - before
    return bool(change * np.sign(step.size) < max(abs(step.size) / 2, 0.7 * SMALLEST_STEP))


def _stretches(series: DailySeries, onsets: list[int]) -> tuple[Floats, Floats]:
    """Return the pooled mean and precision of each stretch around these days."""
    places = (series.days - np.array(onsets)[:, None]) // STRETCH_DAYS + BEFORE
    _, days = near = np.nonzero((places >= 0) & (places < BEFORE + AFTER))
    precisions = sums(places[near], series.precisions[days], BEFORE + AFTER)
    totals = sums(places[near], (series.means * series.precisions)[days], BEFORE + AFTER)
    return totals / np.maximum(precisions, 1e-9), precisions
