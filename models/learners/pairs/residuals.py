"""The grids that a search has kept so far, and what they and the additive model leave over."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from riskward.models.data.folds import assign_folds
from riskward.models.data.sample import Flags, Floats, Indices, Sample, effective_weights
from riskward.models.learners.pairs.binning import MIN_PEOPLE, choose_bins
from riskward.models.learners.pairs.screening import Pair
from riskward.models.learners.pairs.shapes import Shapes
from riskward.models.learners.pairs.surface import Surface
from riskward.models.metrics.logistic import expit
from riskward.models.scorecard.grid import Grid, Places

FOLDS = 5
CORRELATED = 0.5
MAX_STEP = 1.5
"""In logits. Newton's method overshoots where positives are rare."""


@dataclass
class Trial:
    """A pair's grid, which starts at 0, with what it takes to fit it."""

    grid: Grid
    surface: Surface
    is_dense: Flags
    """For each cell. A sparse one takes its value from the others, and tells of nobody in it."""
    evidence: float


class Residuals:
    """A sample's logits under an additive model and some grids, and the likelihood there."""

    def __init__(self, sample: Sample, additive: Floats, columns: list[int], seed: int) -> None:
        self.kept: dict[Pair, Trial] = {}
        self.slope, self.shift = 1.0, 0.0
        """The line through the additive model's logits that goes with the grids."""
        self.places, self._sample, self._seed = Places(sample.values), sample, seed
        self._additive = additive.astype(np.float32)
        _, self._firsts, person = np.unique(sample.persons, return_index=True, return_inverse=True)
        weights = effective_weights(sample.weights, sample.labels)
        # One person's records err alike, and so count for less than as many people's.
        errors = weights * (sample.labels - expit(additive))
        self._person, by_person = person, np.bincount(person, errors)
        self._design_effect = max(float(by_person @ by_person / (errors @ errors + 1e-12)), 1)
        self._weights = (weights / self._design_effect).astype(np.float32)
        self._stand_at(self._additive)
        self.features: list[Shapes] = []
        for column in columns:
            values = sample.values[:, column].take(self._firsts)
            bins = choose_bins(values, column, bool(sample.levels[column]))
            shapes = Shapes.of(bins, _sums(self.places[bins], weights, bins.size))
            self.features += [shapes] if len(shapes.values) else []

    def _stand_at(self, logits: Floats) -> None:
        risks, self._logits = expit(logits.clip(-16, 16)), logits
        self.slopes = self._weights * (self._sample.labels - risks)
        self._information = self._weights * risks * (1 - risks)

    @property
    def noise(self) -> Floats:
        """Return each slope's variance. Neither the seen nor the expected one is safe alone."""
        both: Floats = self.slopes**2 + self._weights * self._information
        return both * (self._design_effect / 2)

    @cached_property
    def _folds(self) -> Indices:
        return assign_folds(self._sample.labels, self._sample.persons, FOLDS, self._seed)

    def _by_cell(self, cells: Indices, is_dense: Flags) -> tuple[Floats, Floats]:
        slopes, information = (
            _sums(cells, each, len(is_dense)) * is_dense
            for each in (self.slopes, self._information)
        )
        return slopes, information

    def trial(self, pair: Pair) -> Trial:
        """Weigh the evidence for a pair, beside those that are kept."""
        first, second = (self.features[at] for at in pair)
        grid = Grid(first.bins, second.bins, np.zeros((first.bins.size, second.bins.size)))
        cells = self.places.cells(grid)
        people = np.bincount(cells.take(self._firsts), minlength=grid.cells.size)
        is_dense = people >= MIN_PEOPLE
        correlation = np.average(
            np.outer(first.values[0], second.values[0]).ravel(), weights=people
        )
        sums = self._by_cell(cells, is_dense)
        surface = Surface.choose(first, second, *sums, bool(abs(correlation) > CORRELATED))
        if not surface.is_joint.any():
            return Trial(grid, surface, is_dense, 0.0)
        # Weights and returning people make a slope noisier than its information says, or less so.
        leading = surface.design[surface.is_joint.argmax()] * is_dense
        by_person = np.bincount(self._person, self.slopes * leading.take(cells))
        excess = max(by_person @ by_person / (leading**2 @ sums[1]), 1 / self._design_effect)
        return Trial(grid, surface, is_dense, surface.evidence(*(each / excess for each in sums)))

    def held_out_gain(self, trial: Trial) -> float:
        """Return how far the pair lowers the log loss of people whom it was not fitted on."""
        cells = self.places.cells(trial.grid) + len(trial.is_dense) * self._folds
        sums = (
            each.reshape(FOLDS, -1) for each in self._by_cell(cells, np.tile(trial.is_dense, FOLDS))
        )
        return trial.surface.held_out_gain(*sums) / float(self._weights.sum())

    def fit(self, trial: Trial) -> None:
        """Take one step of Newton's method with a grid, given all the rest."""
        cells, now = self.places.cells(trial.grid), trial.grid.cells.ravel()
        slopes, information = self._by_cell(cells, trial.is_dense)
        target = trial.surface.fit(slopes + information * now, information)
        step = (target - now).clip(-MAX_STEP, MAX_STEP)
        trial.grid = replace(trial.grid, cells=(now + step).reshape(trial.grid.cells.shape))
        self._stand_at(self._logits + step.astype(np.float32).take(cells))

    def refit(self) -> None:
        """Fit the additive model's slope again, and then each kept grid."""
        mean = float(np.average(self._additive, weights=self._information))
        centred = self._additive - mean
        # The 10 is a prior precision, for a model whose logits hardly vary.
        step = float(self.slopes @ centred / (self._information @ centred**2 + 10))
        self.slope, self.shift = self.slope + step, self.shift - step * mean
        self._stand_at(self._logits + step * centred)
        for trial in self.kept.values():
            self.fit(trial)


def _sums(places: Indices, values: Floats, size: int) -> Floats:
    return np.asarray(np.bincount(places, values, size), dtype=np.float64)
