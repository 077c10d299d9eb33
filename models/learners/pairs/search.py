"""Find the pairs that an additive model's residuals call for, and fit their grids."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.folds import assign_folds
from riskward.models.data.sample import Flags, Floats, Indices, Sample, effective_weights
from riskward.models.learners.pairs.binning import MIN_PEOPLE, choose_bins
from riskward.models.learners.pairs.screening import bar_for, screen
from riskward.models.learners.pairs.shapes import Shapes
from riskward.models.learners.pairs.surface import Surface
from riskward.models.metrics.logistic import expit
from riskward.models.scorecard.grid import Grid, Places
from riskward.models.selection.screening import strongest_first

MAX_FEATURES = 30
"""Pairs are sought among the strongest this many."""
MIN_PER_CLASS = 30
SCREENED, FITTED = 8_000, 25_000
"""Of each class, the most records that say whether there is any pair, and that grids are fit on."""
MIN_GAIN = 1e-4
"""In held-out log loss. A pair that saves less is not worth explaining."""
FOLDS, ROUNDS = 5, 2
MAX_STEP = 1.5
"""In logits. Newton's method overshoots where positives are rare."""

Pair = tuple[int, int]


class Pairs(NamedTuple):
    """Some grids, and the line through the additive model's logits that goes with them."""

    grids: tuple[Grid, ...] = ()
    slope: float = 1.0
    shift: float = 0.0


def find_pairs(
    sample: Sample, logits_of: Callable[[Floats], Floats], settings: ModelSettings
) -> Pairs:
    """Return the pairs that improve on a model, which was fitted on this sample."""
    # Records made up between neighbours would show patterns that no real ones have.
    is_wanted = settings.max_pairs and settings.imbalance != "smote"
    if not is_wanted or sample.width < 2 or np.bincount(sample.labels).min() < MIN_PER_CLASS:
        return Pairs()
    is_wide = sample.width > MAX_FEATURES
    columns = sorted(strongest_first(sample)[:MAX_FEATURES]) if is_wide else [*range(sample.width)]
    search = _Search(few := sample.subsample(SCREENED), columns, logits_of, settings)
    candidates = search.candidates()
    if candidates and few is not sample:
        search = _Search(sample.subsample(FITTED), columns, logits_of, settings)
        candidates = search.candidates()
    for later in reversed(range(ROUNDS)):
        if not [pair for pair in candidates if search.add(pair)]:
            break
        search.refit()
        candidates = search.candidates() if later else []
    if search.grids:
        search.refit()
    return Pairs(tuple(search.grids.values()), search.slope, search.shift)


class _Search:
    """The grids that have been kept so far, and the records' logits with them."""

    def __init__(
        self,
        sample: Sample,
        columns: list[int],
        logits_of: Callable[[Floats], Floats],
        settings: ModelSettings,
    ) -> None:
        self.settings, self.places = settings, Places(sample.values)
        self.additive = logits_of(sample.values).astype(np.float32)
        self.logits, self.slope, self.shift = self.additive.copy(), 1.0, 0.0
        self.grids: dict[Pair, Grid] = {}
        self.shown: dict[Pair, Flags] = {}
        self.bar = np.inf
        """The log Bayes factor that a pair needs."""
        _, self.firsts, person = np.unique(sample.persons, return_index=True, return_inverse=True)
        weights = effective_weights(sample.weights, sample.labels)
        # One person's records err alike, and so count for less than as many people's.
        errors = weights * (sample.labels - expit(self.logits))
        by_person = np.bincount(person, errors)
        self.design_effect = max(float(by_person @ by_person / (errors @ errors + 1e-12)), 1)
        weights /= self.design_effect
        self.sample = replace(sample, weights=weights.astype(np.float32))
        self.features = []
        for column in columns:
            values = sample.values[:, column].take(self.firsts)
            bins = choose_bins(values, column, bool(sample.levels[column]))
            shapes = Shapes.of(bins, np.bincount(self.places[bins], weights, bins.size))
            self.features += [shapes] if len(shapes.values) else []

    @cached_property
    def folds(self) -> Indices:
        """Return each record's fold, which is that of the person's other records."""
        return assign_folds(self.sample.labels, self.sample.persons, FOLDS, self.settings.seed)

    def derivatives(self) -> tuple[Floats, Floats]:
        """Return the slope and the information of each record's log-likelihood."""
        risks, weights = expit(self.logits.clip(-16, 16)), self.sample.weights
        return weights * (self.sample.labels - risks), weights * risks * (1 - risks)

    def candidates(self) -> list[Pair]:
        """Return the pairs that are worth fitting, the likeliest first."""
        if len(self.features) < 2:
            return []
        slopes, information = self.derivatives()
        # Neither the seen nor the expected variance alone is safe where positives are few.
        noise = (slopes**2 + self.sample.weights * information) * (self.design_effect / 2)
        evidence = screen(self.features, self.places, slopes, noise)
        others = sorted(evidence.keys() - self.grids.keys(), key=lambda p: (-evidence[p], p))
        self.bar = bar_for(np.array([evidence[pair] for pair in others]), len(self.grids))
        found = [pair for pair in others if evidence[pair] > self.bar]
        return found[: 2 * (self.settings.max_pairs - len(self.grids))]

    def add(self, pair: Pair) -> bool:
        """Keep the pair if it helps on held-out people, beside those kept before."""
        if len(self.grids) == self.settings.max_pairs:
            return False
        first, second = (self.features[at] for at in pair)
        grid = Grid(first.bins, second.bins, np.zeros((first.bins.size, second.bins.size)))
        cells, size = self.places.cells(grid), grid.cells.size
        # A sparse cell takes its value from the others, and says nothing of the few in it.
        shown = np.bincount(cells.take(self.firsts), minlength=size) >= MIN_PEOPLE
        by_fold = cells + size * self.folds
        slopes, information = (
            np.bincount(by_fold, each, FOLDS * size).reshape(FOLDS, size) * shown
            for each in self.derivatives()
        )
        totals = slopes.sum(axis=0), information.sum(axis=0)
        surface = Surface.choose(first, second, *totals)
        if surface.evidence < self.bar:
            return False
        if surface.held_out_gain(slopes, information) < MIN_GAIN * self.sample.weights.sum():
            return False
        self.grids[pair], self.shown[pair] = grid, shown
        self._move(pair, surface.fit(*totals), cells)
        return True

    def refit(self) -> None:
        """Fit the additive model's slope again, and then each grid, given all the rest."""
        slopes, information = self.derivatives()
        mean = float(np.average(self.additive, weights=information))
        centred = self.additive - mean
        step = float(slopes @ centred / (information @ centred**2 + 10))
        self.logits += step * centred
        self.slope, self.shift = self.slope + step, self.shift - step * mean
        for pair, grid in self.grids.items():
            cells = self.places.cells(grid)
            slopes, information = (
                np.bincount(cells, each, grid.cells.size) * self.shown[pair]
                for each in self.derivatives()
            )
            slopes += information * grid.cells.ravel()
            first, second = (self.features[at] for at in pair)
            surface = Surface.choose(first, second, slopes, information)
            self._move(pair, surface.fit(slopes, information), cells)

    def _move(self, pair: Pair, target: Floats, cells: Indices) -> None:
        grid = self.grids[pair]
        step = (target - grid.cells.ravel()).clip(-MAX_STEP, MAX_STEP)
        self.logits += step.astype(np.float32).take(cells)
        self.grids[pair] = replace(grid, cells=grid.cells + step.reshape(grid.cells.shape))
