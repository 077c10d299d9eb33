"""The night's methods as estimators."""

from typing import Self

from numpy.typing import ArrayLike

from riskward.config.model import ModelSettings
from riskward.models.estimators.base import Features, ScorecardClassifier
from riskward.models.preprocessing.pruning import check_preferred
from riskward.models.training.fitting import fit_calibrated


class CalibratedScorecard(ScorecardClassifier):
    """What a night with these settings fits: clipped, selected, and calibrated out of fold.

    After `fit`, `members_` holds a blend's weights, `selected_` the features that selection
    chose, `left_out_` those that were not used, each with the reason, and `held_out_risks_` each
    training record's calibrated risk from the fold that did not see it.
    """

    def __init__(self, settings: ModelSettings | None = None) -> None:
        self.settings = settings

    def _settings(self) -> ModelSettings:
        return self.settings or ModelSettings()

    def fit(self, X: Features, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` names each record's person, who is then never on both sides of a fold."""
        sample = self._sample(X, y, groups=groups)
        names, settings = self.encoding_.names, self._settings()
        check_preferred(names, settings.prefer)
        fitted = fit_calibrated(sample, names, settings)
        self.model_ = fitted.model
        self.members_ = fitted.members
        self.selected_ = list(fitted.selected)
        self.left_out_ = fitted.left_out
        self.held_out_risks_ = fitted.crossed.held_out_risks
        return self


class RiskBlend(CalibratedScorecard):
    """The default model: several additive members, weighed out of fold into one scorecard."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def _settings(self) -> ModelSettings:
        return ModelSettings(method="blend", seed=self.random_state)
