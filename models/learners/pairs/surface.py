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
MAX_SHAPES = 120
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
    evidence: float

    @classmethod
    def choose(cls, first: Shapes, second: Shapes, slopes: Floats, information: Floats) -> Self:
        """Take the prior with the most evidence, given the likelihood's derivatives by cell."""
        rows, columns = (np.vstack([np.ones(s.bins.size), s.values]) for s in (first, second))
        grid = first.bins.size, second.bins.size
        by_shape = rows @ slopes.reshape(grid) @ columns.T
        known = rows**2 @ information.reshape(grid) @ columns.T**2
        relative = np.outer(np.append(1, first.variances), np.append(1, second.variances))
        priors = np.multiply.outer(SIZES, relative ** SMOOTHNESSES[:, None, None])
        priors = priors.reshape(-1, *relative.shape)
        evidence = log_evidence(by_shape, known, priors)[:, 1:, 1:].sum(axis=(1, 2))
        variances = priors[evidence.argmax()]
        signal = (variances * known).ravel()
        order = np.argsort(-signal, kind="stable")[:MAX_SHAPES]
        row, column = np.unravel_index(order[signal[order] > MIN_SIGNAL], relative.shape)
        design = (rows[row, :, None] * columns[column, None, :]).reshape(len(row), len(slopes))
        return cls(design, variances[row, column], (row > 0) & (column > 0), float(evidence.max()))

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
