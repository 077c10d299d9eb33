"""One method through one trial. Its test records are touched only to be scored."""

from dataclasses import dataclass, replace

import numpy as np

from riskward.config.model import ModelSettings
from riskward.config.study import StudyOptions
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.learners import boosting
from riskward.models.methods import Members, Method
from riskward.models.metrics.logistic import expit
from riskward.models.preprocessing.pruning import preferred_columns
from riskward.models.selection import tolerance
from riskward.models.study.learners import NOTHING, learner
from riskward.models.study.recipes import SCORECARDS, SEQUENTIAL, Recipe
from riskward.models.study.trials import Trial
from riskward.models.training.crossfit import CrossFit, cross_fit, fit_once
from riskward.models.training.fitting import fit_calibrated
from riskward.models.training.tiers import youden_threshold


@dataclass(frozen=True)
class Tested:
    """What one fit made of its test records."""

    logits: Floats
    """Calibrated."""
    threshold: float
    flagged_share: float
    """The share of its training records that the threshold flagged while they were held out."""
    kept: Floats | None
    """If the method selects: for each feature, 1 or 0, or the share of the bags that kept it."""

    @property
    def flagged(self) -> Flags:
        """The records at or above the threshold, with no say for rounding."""
        flagged: Flags = expit(self.logits) >= self.threshold * (1 - 1e-12)
        return flagged


def run_trial(
    sample: Sample, names: tuple[str, ...], trial: Trial, recipe: Recipe, options: StudyOptions
) -> Tested:
    """Clip, select, rebalance, tune, fit, calibrate and choose a threshold; then score."""
    train, values = sample.rows(trial.train), sample.rows(trial.test).values
    settings = recipe.settings(options.model)
    crossed: CrossFit[Members]
    columns, shares = list(range(sample.width)), None
    if _is_a_nights(recipe):
        fitted = fit_calibrated(train, names, settings)
        crossed, logits = fitted.crossed, fitted.model.logits(values)
    else:
        # The learner rebalances, so that its own selector sees only real records.
        settings = settings.model_copy(update={"imbalance": "threshold"})
        rest, shape = recipe, boosting.Shape()
        if recipe.model == "lightgbm":
            rest, columns, shape = _searched_once(train, names, recipe, settings)
        preferred = preferred_columns([names[column] for column in columns], settings.prefer)
        own = cross_fit(
            train.columns(columns), settings, learner(rest, options, shape), None, preferred
        )
        crossed, logits = own, own.calibration(own.final.logits(values[:, columns]))
        shares = own.final.members.kept
    kept = np.zeros(sample.width)
    kept[np.take(columns, crossed.final.columns).astype(np.intp)] = 1 if shares is None else shares
    selects = recipe.selector or recipe.pruned or shares is not None
    threshold = options.threshold or youden_threshold(
        crossed.held_out_risks, train.labels, train.weights
    )
    flagged_share = float(np.mean(crossed.held_out_risks >= threshold))
    return Tested(logits, threshold, flagged_share, kept if selects else None)


def _is_a_nights(recipe: Recipe) -> bool:
    """PRFS is too, but the night does not keep what each of its bags selected."""
    served = recipe.model in SCORECARDS and recipe.model != "prfs-fpusab"
    return served and recipe.selector in (None, *SEQUENTIAL)


def _searched_once(
    train: Sample, names: tuple[str, ...], recipe: Recipe, settings: ModelSettings
) -> tuple[Recipe, list[int], boosting.Shape]:
    """LightGBM's searches, which cost too much to repeat in each calibration fold as well.

    Gives what is left of the recipe, the columns that it is to have, and the tuned shape.
    """
    preferred = preferred_columns(names, settings.prefer)
    usable = fit_once(train, settings, Method(lambda *_: NOTHING), None, preferred).columns
    columns = list(range(train.width))
    if not usable:
        return recipe, columns, boosting.Shape()
    if recipe.selector == "tolerance":
        part = boosting.thinned(train.columns(usable), settings.seed)
        judge = boosting.BoostedAuc(part, tolerance.repeated_splits(part, 1, settings.seed))
        chosen = tolerance.Search().run(judge, tolerance.candidates_of(part), part.width)
        columns = usable = [usable[at] for at in sorted(chosen)]
        recipe = replace(recipe, selector=None)
    return recipe, columns, boosting.tune(train.columns(usable), boosting.Grid(), settings.seed)
