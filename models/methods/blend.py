"""The default: members that err in different ways, on one basis, so their sum is one scorecard."""

from dataclasses import replace
from functools import partial

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.learners.linear.basis import Basis
from riskward.models.learners.linear.components import Components
from riskward.models.learners.linear.likelihood import blocks
from riskward.models.learners.linear.ridge import Ridge
from riskward.models.learners.linear.stumps import boost
from riskward.models.learners.pairs.search import find_pairs
from riskward.models.methods.base import AdditiveMembers
from riskward.models.methods.tempered_bayes import TemperedBayes
from riskward.models.scorecard.additive import Additive
from riskward.models.scorecard.grid import grid_logits
from riskward.models.selection.screening import strongest_first

MIN_SEGMENTS, MAX_SEGMENTS = 10, 16
MIN_NONLINEAR = 3
DETAILED = 40
"""Time grows with the square of the basis, so only the strongest numbers get every knot."""
SPARE_SEGMENTS, MIN_WEAK_SEGMENTS = 200, 2
"""What the other numbers share. They follow a trend, and only the stumps may curve them."""
PAIRED = 30
"""Pairs are sought among the strongest this many features."""


def fit(sample: Sample, settings: ModelSettings) -> AdditiveMembers:
    """Fit every member. One pass over the records serves all but the two naive Bayes.

    Pairs are fitted to what the splines leave over, and every member gets the same ones.
    """
    segments, nonlinear = _detail(sample)
    basis = Basis.of(sample, segments)
    components = Components.of(basis, nonlinear)
    splines, likelihood, ridge = Ridge.over(components, sample.width).fit_sample(basis, sample)
    bayes = TemperedBayes(sample, basis, components)
    on_selected, selected = bayes.selected(settings)
    members = {
        "selected-bayes": on_selected,
        "bagged-bayes": bayes.bagged(settings),
        "ridge": replace(ridge, components=components.without_nonlinear()).fit(likelihood),
        "splines": splines,
        "sparse-splines": ridge.fit(likelihood, sparse=True),
        "stumps": boost(likelihood, basis),
    }
    coefficients = np.array(list(members.values()))
    columns = strongest_first(sample)[:PAIRED] if sample.width > PAIRED else range(sample.width)
    pairs = find_pairs(sample, sorted(columns), partial(_logits, splines, basis), settings)
    coefficients *= pairs.slope
    coefficients[:, 0] += pairs.shift

    def score(values: Floats) -> Floats:
        logits = _logits(coefficients, basis, values)
        return (logits + grid_logits(pairs.grids, values) if pairs.grids else logits).T

    def combined(by: Floats) -> Additive:
        grids = tuple(grid.scaled(float(by.sum())) for grid in pairs.grids)
        return replace(basis.model(by @ coefficients), grids=grids)

    return AdditiveMembers(score, None, tuple(members), tuple(selected), combined=combined)


def _logits(coefficients: Floats, basis: Basis, values: Floats) -> Floats:
    rounded = coefficients.astype(np.float32)
    return np.hstack([rounded @ design for _, design in blocks(basis, values)])


def _detail(sample: Sample) -> tuple[list[int], list[int]]:
    """Return the most segments and the most nonlinear components for each feature."""
    # As with a histogram's bins, the detail that records can resolve grows with their cube root.
    detail = int(np.bincount(sample.labels).min() ** (1 / 3))
    segments = np.full(sample.width, np.clip(detail, MIN_SEGMENTS, MAX_SEGMENTS))
    nonlinear = np.full(sample.width, max(detail // 2, MIN_NONLINEAR))
    if (sample.levels == 0).sum() > DETAILED:
        numbers = [column for column in strongest_first(sample) if not sample.levels[column]]
        weak = numbers[DETAILED:]
        segments[weak] = np.clip(SPARE_SEGMENTS // len(weak), MIN_WEAK_SEGMENTS, MIN_SEGMENTS)
        nonlinear[weak] = 0
    return segments.tolist(), nonlinear.tolist()
