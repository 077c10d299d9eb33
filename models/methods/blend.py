"""The default: members that err in different ways, on one basis, so their sum is one scorecard."""

from dataclasses import dataclass, replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.additive import Additive
from riskward.models.basis import Basis
from riskward.models.likelihood import blocks
from riskward.models.methods import Method
from riskward.models.ridge import Ridge
from riskward.models.sample import Floats, Sample
from riskward.models.shapes import BEND, Shapes
from riskward.models.stumps import boost
from riskward.models.tempered_bayes import TemperedBayes

MIN_RAMPS, MAX_RAMPS = 10, 20
MIN_BENDS = 3
RAMP_COLUMNS = 900
"""The ramps that all numbers share. Time grows with the square of this."""


@dataclass(frozen=True)
class Blend:
    """The members' coefficients, a row each."""

    basis: Basis
    coefficients: Floats
    names: tuple[str, ...]
    selected: tuple[int, ...]

    def logits(self, values: Floats) -> Floats:
        """A row for each record and a column for each member."""
        coefficients = self.coefficients.astype(np.float32)
        return np.hstack([coefficients @ design for _, design in blocks(self.basis, values)]).T

    def combined(self, weights: Floats) -> Additive:
        """The weighted sum of the members."""
        return self.basis.model(weights @ self.coefficients)


def fit(sample: Sample, settings: ModelSettings) -> Blend:
    """Fit every member. One pass over the records serves all but the two naive Bayes."""
    # As with a histogram's bins, the detail that records can resolve grows with their cube root.
    detail = int(np.bincount(sample.labels).min() ** (1 / 3))
    affordable = RAMP_COLUMNS // max(int((sample.levels == 0).sum()), 1)
    basis = Basis.of(sample, ramps=max(min(max(detail, MIN_RAMPS), MAX_RAMPS, affordable), 1))
    shapes = Shapes.of(basis, bends=max(detail // 2, MIN_BENDS))
    likelihood, splines = Ridge.over(shapes, sample.width).approach(basis, sample)
    bayes = TemperedBayes(sample, basis, shapes)
    on_selected, selected = bayes.selected(settings)
    members = {
        "selected-bayes": on_selected,
        "bagged-bayes": bayes.bagged(settings),
        "ridge": replace(splines, shapes=shapes.only(shapes.kinds != BEND)).fit(likelihood),
        "splines": splines.fit(likelihood),
        "sparse-splines": splines.fit(likelihood, sparse=True),
        "stumps": boost(likelihood),
    }
    return Blend(basis, np.array(list(members.values())), tuple(members), tuple(selected))


METHOD = Method(fit)
