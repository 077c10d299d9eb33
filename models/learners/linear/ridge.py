"""Ridge logistic regression that sets its own penalties from the evidence (MacKay, 1992).

That takes a few rounds of linear algebra where a grid search takes dozens of fits, and on a small
table it is the steadier of the two.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from riskward.models.data.sample import Floats, Indices, Sample, effective_weights
from riskward.models.learners.linear.basis import Basis
from riskward.models.learners.linear.components import TREND, Components
from riskward.models.learners.linear.likelihood import QuadraticLikelihood, hessian_of
from riskward.models.learners.linear.posterior import means_and_variances
from riskward.models.metrics.logistic import expit, log_losses

SIGNAL = 4.0
"""The logit's variance that is expected before seeing the records: an AUC of about 0.85."""
PRIOR_STRENGTH = 2.0
"""How many well-measured coefficients that expectation counts as."""
FEATURE_PRIOR_STRENGTH = 1.0
"""The same for a feature's own variance, in a sparse fit."""
PILOT = 2000
"""Of each class, the most records on which Newton's method finds its way near the fit. A large
table is fitted more finely, and gets up to twice as many."""
RECORDS_PER_COMPONENT = 8
"""In the Hessian of those steps, which only sets their direction."""
MAX_STEPS, MAX_PASSES = 15, 8
TRUSTED = 0.6
"""How far, in logits, a quadratic is a good likeness of the likelihood."""
STALE = 0.25
"""How far logits may typically move before Newton's method takes the Hessian anew."""
ROUNDS = 4
"""Of learning the variances. Run to the end, a sparse fit would grow too sure of its choice."""


@dataclass(frozen=True)
class Ridge:
    """A set of components, with the prior variance of each one's coefficient."""

    components: Components
    by_kind: Floats
    by_feature: Floats

    @classmethod
    def over(cls, components: Components, features: int) -> Self:
        """Start from the variances that are expected before seeing any records."""
        return cls(components, np.full(3, SIGNAL / max(features, 1)), np.ones(features))

    @property
    def variances(self) -> Floats:
        """Return each component's prior variance."""
        variances: Floats = (
            self.by_kind[self.components.kinds] * self.by_feature[self.components.features]
        )
        return variances

    def _solved(self, hessian: Floats, linear: Floats, sparse: bool) -> tuple[Floats, Self]:
        """Return the components' coefficients, and the variances that those suggest."""
        sizes, remaining = means_and_variances(hessian + np.diag(1 / self.variances), linear)
        # From 0 for a coefficient that only the prior speaks of, to 1 for one the records settle.
        measured = (1 - remaining / self.variances).clip(0)
        kinds, features = self.components.kinds, self.components.features
        count = len(self.by_feature)
        # Nonlinear components and missing flags are expected to matter in proportion to the trends.
        expected = np.full(3, self.by_kind[TREND])
        expected[TREND] = SIGNAL / max(count, 1)
        squares = sizes**2 / self.by_feature[features]
        by_kind = _variances(kinds, squares, measured, expected, PRIOR_STRENGTH)
        by_feature = self.by_feature
        if sparse:
            squares = sizes**2 / by_kind[kinds]
            by_feature = _variances(
                features, squares, measured, np.ones(count), FEATURE_PRIOR_STRENGTH
            )
        return sizes, replace(self, by_kind=by_kind, by_feature=by_feature)

    def fit(self, likelihood: QuadraticLikelihood, sparse: bool = False) -> Floats:
        """Return the basis's coefficients. A sparse fit gives each feature its own variance."""
        matrix = self.components.matrix
        hessian = self.components @ (self.components @ likelihood.hessian).T
        linear = matrix @ likelihood.linear
        ridge = self
        for _ in range(ROUNDS):
            sizes, ridge = ridge._solved(hessian, linear, sparse)
        return likelihood.with_intercept(sizes @ matrix)

    def fit_sample(self, basis: Basis, sample: Sample) -> tuple[Floats, QuadraticLikelihood, Self]:
        """Return this model's fit, the likelihood near it, and the variances learned on the way."""
        pilot = sample.subsample(int(np.clip(len(sample) // 8, PILOT, 2 * PILOT)))
        if pilot is sample:
            coefficients, ridge = self._newton(basis, sample)
            likelihood = QuadraticLikelihood.near(coefficients, basis, sample)
            return ridge.fit(likelihood), likelihood, ridge
        pilot = replace(pilot, weights=effective_weights(pilot.weights, pilot.labels))
        coefficients, ridge = self._newton(basis, pilot)
        # One pass over all records is enough, unless the pilot misjudged a rare level or tail.
        for _ in range(MAX_PASSES):
            likelihood = QuadraticLikelihood.near(coefficients, basis, sample)
            fit = ridge.fit(likelihood)
            move = fit - coefficients
            if np.abs(move[1:]).max(initial=0) < TRUSTED:
                break
            coefficients = likelihood.with_intercept(
                coefficients + move.clip(-2 * TRUSTED, 2 * TRUSTED)
            )
        return fit, likelihood, ridge

    def _newton(self, basis: Basis, pilot: Sample) -> tuple[Floats, Self]:
        """Return the basis's coefficients by Newton's method, learning the variances each step."""
        labels, weights = pilot.labels, pilot.weights
        columns = basis.design(pilot.values)
        design = np.vstack([columns[:1], self.components @ columns])
        point = np.zeros(len(design))
        point[0] = pilot.log_odds
        logits = np.full(len(pilot), point[0])
        ridge, drift, drawn = self, np.inf, RECORDS_PER_COMPONENT * len(design) / len(pilot)
        for step in range(MAX_STEPS):
            risks = expit(logits)
            if drift > STALE:
                hessian, drift = hessian_of(design, risks, weights, drawn).astype(float), 0
            gradient = design @ (weights * (labels - risks)).astype(np.float32)
            near = QuadraticLikelihood.of(hessian, gradient, point)
            sizes, learned = ridge._solved(near.hessian[1:, 1:], near.linear[1:], sparse=False)
            move = near.with_intercept(np.append(0, sizes)) - point
            change = move.astype(np.float32) @ design
            precisions = np.append(0, 1 / ridge.variances)
            start = weights @ log_losses(logits, labels) + precisions @ point**2 / 2
            for share in 0.5 ** np.arange(12):
                penalty = precisions @ (point + share * move) ** 2 / 2
                if weights @ log_losses(logits + share * change, labels) + penalty <= start + 1e-3:
                    break
            point, logits = point + share * move, logits + share * change
            drift += share * change.std()
            ridge = learned if step else ridge
            if step and change.std() < 0.02 * max(logits.std(), 1):
                break
        return np.append(point[0], (point[1:] @ self.components.matrix)[1:]), ridge


def _variances(
    groups: Indices, squares: Floats, measured: Floats, expected: Floats, prior_strength: float
) -> Floats:
    """Return each group's variance, between its coefficients' mean square and what was expected.

    The mean is geometric, so that many records can shrink a useless term to almost nothing.
    """
    total, count = (np.bincount(groups, each, len(expected)) for each in (squares, measured))
    seen, share = (total + 1e-12) / (count + 1e-12), count / (count + prior_strength)
    variances: Floats = seen**share * expected ** (1 - share)
    return variances
