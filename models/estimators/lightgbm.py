"""Grid-searched LightGBM as an estimator."""

from typing import Self

from numpy.typing import ArrayLike

from riskward.models.estimators.base import Classifier, Features
from riskward.models.learners.boosting import Boosted, Grid, tune

_GRID = Grid()


class TunedLightGBM(Classifier):
    """A LightGBM at the point of the grid with the best 5-fold AUC, which is `best_params_`."""

    def __init__(
        self,
        learning_rate: tuple[float, ...] = _GRID.learning_rate,
        n_estimators: tuple[int, ...] = _GRID.n_estimators,
        num_leaves: tuple[int, ...] = _GRID.num_leaves,
        random_state: int = 0,
    ) -> None:
        self.learning_rate = learning_rate
        self.n_estimators = n_estimators
        self.num_leaves = num_leaves
        self.random_state = random_state

    def fit(self, X: Features, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Tune and fit. `groups` names each record's person, whom no fold divides."""
        sample = self._sample(X, y, groups=groups)
        grid = Grid(self.learning_rate, self.n_estimators, self.num_leaves)
        tuned = tune(sample, grid, self.random_state)
        self.best_params_ = tuned._asdict()
        self.model_ = Boosted.of(sample, tuned)
        return self
