"""One pair's grid, fitted to sums over its cells, so at a cost that no number of records raises."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from riskward.models.data.sample import Flags, Floats
from riskward.models.learners.pairs.shapes import Shapes, log_evidence

SIZES = np.array([0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0])
"""The prior variances to choose from, for the coefficient of a pair's first shape."""
SMOOTHNESSES = np.array([0.6, 1.0, 1.8])
"""The powers to choose from, for how fast that variance falls from one shape to the next."""
MAX_SHAPES = 140
MIN_SIGNAL = 0.03
"""A shape whose expected variance is a smaller share of its error's would be shrunk to nothing."""


@dataclass(frozen=True)
class Surface:
    """A ridge regression of a grid's cells on the shapes that the records can resolve."""

    design: Floats
    """A row for each shape, and a column for each cell."""
    variances: Floats
    is_joint: Flags
    """Which shapes vary with both features. The others adjust what each adds alone."""

    @classmethod
    def choose(
        cls, first: Shapes, second: Shapes, slopes: Floats, information: Floats, is_correlated: bool
    ) -> Self:
        """Take the prior with the most evidence, given the likelihood's derivatives by cell."""
        rows, columns = (np.vstack([np.ones(s.bins.size), s.values]) for s in (first, second))
        relative = np.outer(np.append(1, first.variances), np.append(1, second.variances))
        likeliest = np.argsort(-relative, axis=None, kind="stable")[:MAX_SHAPES]
        row, column = np.unravel_index(likeliest, relative.shape)
        design = (rows[row, :, None] * columns[column, None, :]).reshape(len(row), -1)
        is_joint = (row > 0) & (column > 0)
        if is_correlated:
            # Their product is then mostly what each does alone, which is fitted already.
            alone = design[~is_joint]
            overlap = alone * information @ design.T
            own = overlap[:, ~is_joint] + np.diag(1 / relative[row, column][~is_joint])
            design[is_joint] -= np.linalg.solve(own, overlap[:, is_joint]).T @ alone
        known = design**2 @ information
        priors = np.multiply.outer(SIZES, relative[row, column] ** SMOOTHNESSES[:, None])
        priors = priors.reshape(-1, len(row))
        variances = priors[(log_evidence(design @ slopes, known, priors) @ is_joint).argmax()]
        kept = variances * known > MIN_SIGNAL
        return cls(design[kept], variances[kept], is_joint[kept])

    def evidence(self, slopes: Floats, information: Floats) -> float:
        """Return the log Bayes factor of the joint shapes against none."""
        design = self.design[self.is_joint] * np.sqrt(self.variances[self.is_joint, None])
        hessian, linear = design * information @ design.T + np.eye(len(design)), design @ slopes
        return float(linear @ np.linalg.solve(hessian, linear) - np.linalg.slogdet(hessian)[1]) / 2

    def fit(self, slopes: Floats, information: Floats) -> Floats:
        """Return the likeliest cells."""
        hessian = self.design * information @ self.design.T + np.diag(1 / self.variances)
        cells: Floats = np.linalg.solve(hessian, self.design @ slopes) @ self.design
        return cells

    def held_out_gain(self, slopes: Floats, information: Floats) -> float:
        """Return what the joint shapes add to the log-likelihood of folds not fitted on.

        The derivatives have a row for each fold.
        """
        hessians = self.design * information[:, None] @ self.design.T
        linear = (slopes @ self.design.T)[:, :, None]

        def gain(shapes: Flags) -> float:
            own, towards = hessians[:, shapes][:, :, shapes], linear[:, shapes]
            others = own.sum(axis=0) - own + np.diag(1 / self.variances[shapes])
            sizes = np.linalg.solve(others, towards.sum(axis=0) - towards)
            return float((sizes * (towards - own @ sizes / 2)).sum())

        return gain(np.ones_like(self.is_joint)) - gain(~self.is_joint)
