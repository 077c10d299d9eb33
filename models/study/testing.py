"""One method through one trial. Its test records are touched only to be scored."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name

import numpy as np

from riskward.config.methods import METHODS
from riskward.config.study import StudyOptions
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.learners import boosting
from riskward.models.metrics.logistic import expit
from riskward.models.study.fits import fit_recipe
from riskward.models.study.recipes import Recipe
from riskward.models.study.series import Step, by_bags, components
from riskward.models.study.trials import Trial
from riskward.models.training.tiers import youden_threshold


@dataclass(frozen=True)
class TrialResult:
    """A fit's scores for its test records."""

    logits: Floats
    """Calibrated."""
    threshold: float
    flagged_share: float
    """The share of its training records that the threshold flagged while they were held out."""
    kept: Floats | None
    """If the method selects: for each feature, 1 or 0, or the share of the bags that kept it."""
    features: float = 0
    """How many the model was given."""
    series: Mapping[str, Sequence[Step]] = field(default_factory=dict)

    @property
    def flagged(self) -> Flags:
        """Return the records at or above the threshold, with no say for rounding."""
        flagged: Flags = expit(self.logits) >= self.threshold * (1 - 1e-12)
        return flagged


def check_can_run(recipe: Recipe, records: int, rarer: int) -> None:
    """Refuse a recipe before any fitting, given the most that a training fold holds."""
    if recipe.selector == "tolerance":
        boosting.library()
    if recipe.rebalancing in ("undersample", "smote"):
        rarer = rarer if recipe.rebalancing == "undersample" else records - rarer
        records = 2 * rarer
    if check := METHODS[recipe.model].check:
        resolve_name(check)(recipe.model, records, rarer)


def run_trial(
    sample: Sample,
    names: tuple[str, ...],
    trial: Trial,
    recipe: Recipe,
    options: StudyOptions,
    series: Collection[str] = (),
) -> TrialResult:
    """Fit, choose a threshold and score. `series` may ask the fit for "bags" and "components"."""
    train = sample.rows(trial.train)
    fit = fit_recipe(train, names, recipe, options)
    held_out = expit(fit.held_out_logits)
    threshold = options.threshold or youden_threshold(held_out, train.labels, train.weights)
    steps = {recipe.name: by_bags(fit, sample, trial, options)} if "bags" in series else {}
    if "components" in series:
        steps["components"] = components(fit, recipe, sample, trial, options)
    return TrialResult(
        fit.logits(sample.rows(trial.test).values),
        threshold,
        float(np.mean(held_out >= threshold)),
        fit.kept if fit.selects else None,
        float(fit.kept.sum()),
        steps,
    )
