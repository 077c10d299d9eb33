"""Fit any method from raw records, once for each fold and once on all, and calibrate it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from typing import Generic, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from riskward.config.model import ModelSettings
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.folds import assign_folds, fewest_people, splits
from riskward.models.data.sample import Floats, Indices, Sample, effective_weights
from riskward.models.methods.base import M_co, Method
from riskward.models.metrics.logistic import expit
from riskward.models.preprocessing.clipping import clip, learn_bounds
from riskward.models.preprocessing.pruning import uncorrelated
from riskward.models.preprocessing.resampling import rebalanced
from riskward.models.preprocessing.twins import without_twins
from riskward.models.selection.screening import unusable
from riskward.models.selection.sequential import select_by_settings
from riskward.models.training.calibration import StackedCalibration
from riskward.types.scorecard import Bounds

LARGE, MANY_OF_EACH = 5000, 1000
"""From this many records on, or people with each result, a model loses little by training on two
thirds and not four fifths."""
FOLD_RECORDS = 20_000
"""Of each class, the most that a fold's fit learns from. It only has to stand in for the final fit,
and with more its held-out log loss would fall by under 0.001."""
PARALLEL_CELLS = range(200_000, 20_000_000)
"""Folds of this size run side by side. Smaller ones are bound by Python, larger ones by memory."""
_ALLOWED = ContextVar[int]("allowed")
"""How many threads BLAS had outside the outermost `one_blas_thread`."""


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Limit BLAS to one thread, and yield how many it was allowed, as by `OMP_NUM_THREADS`.

    BLAS's threads spin between small products, which on a busy machine makes a fit ten times
    slower. Without them, the result also does not depend on the number of cores.
    """
    allowed = min((library["num_threads"] for library in _blas().info()), default=1)
    outer = _ALLOWED.set(_ALLOWED.get(allowed))
    try:
        with _blas().limit(limits=1):
            yield _ALLOWED.get()
    finally:
        _ALLOWED.reset(outer)


@dataclass(frozen=True)
class Fit(Generic[M_co]):
    """A method's members, and what was done to the records on their way in."""

    members: M_co
    columns: list[int]
    """Those that the members were given."""
    ranges: dict[int, Bounds]
    """Of each of those that is a number, after clipping."""
    selected: tuple[int, ...]
    left_out: dict[int, str]

    def logits(self, values: Floats) -> Floats:
        """Return each member's logits for raw values."""
        return self.members.logits(clip(values, self.ranges)[:, self.columns])


@dataclass(frozen=True)
class CrossFit(Generic[M_co]):
    """A fit on all records, with the calibration that the folds' fits suggest for it."""

    final: Fit[M_co]
    folds: Indices
    held_out: Floats
    """Each member's logit for each record, from the fit that did not see it."""
    calibration: StackedCalibration

    @property
    def held_out_risks(self) -> Floats:
        """Return risks for choosing a threshold. The calibration has seen these records."""
        return expit(self.calibration(self.held_out))


class FoldPlan(NamedTuple):
    """Folds that are already drawn, and the columns that each fit has chosen to do without."""

    folds: Indices
    declined: Sequence[Collection[int]]
    """For each fold, and last for the final fit."""
    offered: Collection[int]
    """The columns that there was a choice of. Being often missing does not count against them."""


def draw_folds(sample: Sample, seed: int) -> Indices:
    """Return the fold that holds each record out."""
    fewest = fewest_people(sample.labels, sample.persons)
    count = min(3 if len(sample) >= LARGE or fewest >= MANY_OF_EACH else 5, fewest)
    return assign_folds(sample.labels, sample.persons, count, seed)


def cross_fit(
    sample: Sample,
    settings: ModelSettings,
    method: Method[M_co],
    bounds: Mapping[int, Bounds] | None = None,
    preferred: Sequence[int] = (),
    cores: int = 1,
    plan: FoldPlan | None = None,
) -> CrossFit[M_co]:
    """Fit the method in each fold and on all records, and calibrate it on the held-out logits.

    `bounds` serve the final fit only. `preferred` are the columns of the `prefer` setting.
    """
    sample = replace(group_copies(sample), weights=effective_weights(sample.weights, sample.labels))
    folds = plan.folds if plan else draw_folds(sample, settings.seed)
    parts = [part for part in splits(folds) if 0 < sample.labels[part[0]].mean() < 1]

    def held_out_logits(train: Indices, test: Indices) -> Floats:
        part = sample.rows(train)
        if (thin := part.subsample(FOLD_RECORDS)) is not part:
            part = replace(thin, weights=effective_weights(thin.weights, thin.labels))
        fit = fit_once(part, settings, method, None, preferred, plan, folds[test[0]])
        return fit.logits(sample.rows(test).values)

    workers = cores if sample.values.size in PARALLEL_CELLS else 1
    with one_blas_thread(), ThreadPoolExecutor(workers) as pool:
        final = pool.submit(fit_once, sample, settings, method, bounds, preferred, plan)
        logits = [pool.submit(held_out_logits, *part) for part in parts]
        held_out = np.zeros((len(sample), len(final.result().members.names) or 1))
        for (_, test), each in zip(parts, logits, strict=True):
            held_out[test] = each.result()
        calibration = StackedCalibration.of(held_out, sample.labels, sample.weights)
    return CrossFit(final.result(), folds, held_out, calibration)


def fit_once(
    sample: Sample,
    settings: ModelSettings,
    method: Method[M_co],
    bounds: Mapping[int, Bounds] | None = None,
    preferred: Sequence[int] = (),
    plan: FoldPlan | None = None,
    fold: int = -1,
) -> Fit[M_co]:
    """Clip, screen, prune, select, rebalance and fit, learning all from these records alone."""
    bounds = learn_bounds(sample, settings) if bounds is None else bounds
    sample = replace(sample, values=clip(sample.values, bounds))
    left_out = unusable(sample, settings.max_missing if method.fills else 1)
    if plan:
        excused = {column for column in plan.offered if left_out.get(column) == "often missing"}
        left_out = {column: why for column, why in left_out.items() if column not in excused}
        left_out |= dict.fromkeys(plan.declined[fold], "not selected")
    columns = [column for column in range(sample.width) if column not in left_out]
    if settings.max_correlation < 1:
        first = [columns.index(column) for column in preferred if column in columns]
        kept = uncorrelated(sample.columns(columns), settings.max_correlation, first)
        columns = _narrowed(columns, kept, left_out, "correlated")
    first = [columns.index(column) for column in preferred if column in columns]
    kept = without_twins(sample.columns(columns), first)
    columns = _narrowed(columns, kept, left_out, "twin of another feature")
    selected: tuple[int, ...] = ()
    direction = settings.selection
    if direction == "auto":
        direction = "forward" if method.selects else "none"
    if direction != "none":
        chosen = select_by_settings(sample.columns(columns), direction, settings)
        selected = tuple(columns[index] for index in chosen)
        columns = _narrowed(columns, chosen, left_out, "not selected")
    sample = sample.columns(columns)
    balanced = rebalanced(sample, settings.imbalance, settings.prior, settings.seed)
    members = method.fit(balanced, settings)
    ranges = {
        column: Bounds(float(np.nanmin(values)), float(np.nanmax(values)))
        for column, values, levels in zip(columns, sample.values.T, sample.levels, strict=True)
        if not levels
    }
    selected = selected or tuple(columns[index] for index in members.selected)
    return Fit(members, columns, ranges, selected, left_out)


def _narrowed(
    columns: list[int], kept: list[int], left_out: dict[int, str], reason: str
) -> list[int]:
    """Return the columns at these places. The others go into `left_out`."""
    left_out |= {column: reason for place, column in enumerate(columns) if place not in kept}
    return [columns[place] for place in sorted(kept)]
