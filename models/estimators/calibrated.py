"""The night's methods as estimators."""

from typing import Self

from numpy.typing import ArrayLike

from riskward.config.model import ModelSettings
from riskward.models.estimators.base import Features, ScorecardClassifier
from riskward.models.preprocessing.pruning import check_preferred
from riskward.models.training.fitting import fit_calibrated


class CalibratedScorecard(ScorecardClassifier):
    """A model as a night with these settings fits it: clipped, selected and calibrated.

    After `fit`, `members_` holds a blend's weights, `selected_` the features that selection
    chose, `left_out_` those that were not used, each with the reason, and `held_out_risks_` each
    training record's calibrated risk from the fold that did not see it.
    """

    def __init__(self, settings: ModelSettings | None = None) -> None:
        self.settings = settings

    def _settings(self) -> ModelSettings:
        return self.settings or ModelSettings()

    def fit(self, X: Features, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit and calibrate. `groups` names each record's person, whom no fold divides."""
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
    """A blend of additive members, weighed out of fold into one scorecard: the default model."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def _settings(self) -> ModelSettings:
        return ModelSettings(method="blend", seed=self.random_state)
