"""One method through one trial. Its test records are touched only to be scored."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name

import numpy as np

from riskward.config.methods import METHODS, SEQUENTIAL
from riskward.config.model import ModelSettings
from riskward.config.study import StudyOptions
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.learners import boosting
from riskward.models.methods.base import Members, Method, method_named
from riskward.models.metrics.logistic import expit
from riskward.models.preprocessing.pruning import preferred_columns
from riskward.models.preprocessing.resampling import rebalanced
from riskward.models.selection.criteria import bayes_criterion, replacement_risks, worth_keeping
from riskward.models.selection.tolerance import select_by_tolerance
from riskward.models.study.recipes import Recipe
from riskward.models.study.trials import Trial
from riskward.models.training.crossfit import CrossFit, cross_fit, fit_once
from riskward.models.training.fitting import fit_calibrated
from riskward.models.training.tiers import youden_threshold

NOTHING = Members(lambda values: np.zeros(len(values)))
"""The model of no features."""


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
    sample: Sample, names: tuple[str, ...], trial: Trial, recipe: Recipe, options: StudyOptions
) -> TrialResult:
    """Clip, select, rebalance, tune, fit, calibrate and choose a threshold; then score."""
    train, values = sample.rows(trial.train), sample.rows(trial.test).values
    settings = recipe.settings(options.model)
    crossed: CrossFit[Members]
    columns, shares = list(range(sample.width)), None
    spec = METHODS[recipe.model]
    # The night's fit does not report what each bag selected, which a study shows.
    if (
        spec.is_scorecard
        and not spec.arguments.get("select")
        and recipe.selector in (None, *SEQUENTIAL)
    ):
        fitted = fit_calibrated(train, names, settings)
        crossed, logits = fitted.crossed, fitted.model.logits(values)
    else:
        # `_with_steps` rebalances, so that its own selector sees only real records.
        settings = settings.model_copy(update={"imbalance": "threshold"})
        rest, arguments = recipe, {name: getattr(options, name) for name in spec.study_options}
        if recipe.model == "lightgbm":
            rest, columns, arguments["tuned"] = _searched_once(train, names, recipe, settings)
        preferred = preferred_columns([names[column] for column in columns], settings.prefer)
        method = _with_steps(method_named(recipe.model, **arguments), rest, options)
        own = cross_fit(train.columns(columns), settings, method, None, preferred)
        crossed, logits = own, own.calibration(own.final.logits(values[:, columns]))
        shares = own.final.members.kept
    kept = np.zeros(sample.width)
    kept[np.take(columns, crossed.final.columns).astype(np.intp)] = 1 if shares is None else shares
    selects = recipe.selector or recipe.pruned or shares is not None
    threshold = options.threshold or youden_threshold(
        crossed.held_out_risks, train.labels, train.weights
    )
    flagged_share = float(np.mean(crossed.held_out_risks >= threshold))
    return TrialResult(logits, threshold, flagged_share, kept if selects else None)


def _with_steps(method: Method[Members], recipe: Recipe, options: StudyOptions) -> Method[Members]:
    """Wrap a method in the recipe's rebalancing, and in a selector that the night lacks."""
    settings = recipe.settings(options.model)

    def fit_model(sample: Sample) -> Members:
        even = rebalanced(sample, settings.imbalance, settings.prior, settings.seed)
        return method.fit(even, settings)

    def fit(sample: Sample, _: ModelSettings) -> Members:
        if not sample.width:
            return NOTHING
        if recipe.selector == "tolerance":
            columns = select_by_tolerance(sample, bayes_criterion(settings), settings.seed)
        elif recipe.selector == "prediction-risk":
            whole = fit_model(sample)
            risks = replacement_risks(lambda values: whole.logits(values).mean(axis=1), sample)
            columns = np.flatnonzero(worth_keeping(risks)).tolist()
        else:
            return fit_model(sample)
        inner = fit_model(sample.columns(columns))
        kept = np.zeros(sample.width)
        kept[columns] = 1 if inner.kept is None else inner.kept
        return Members(lambda values: inner.score(values[:, columns]), kept, inner.names)

    return Method(fit, fills=method.fills)


def _searched_once(
    train: Sample, names: tuple[str, ...], recipe: Recipe, settings: ModelSettings
) -> tuple[Recipe, list[int], boosting.Hyperparameters]:
    """Run LightGBM's searches, which cost too much to repeat in each calibration fold.

    Gives what is left of the recipe, the columns that it is to have, and the tuned shape.
    """
    preferred = preferred_columns(names, settings.prefer)
    usable = fit_once(train, settings, Method(lambda *_: NOTHING), None, preferred).columns
    columns = list(range(train.width))
    if not usable:
        return recipe, columns, boosting.Hyperparameters()
    if recipe.selector == "tolerance":
        part = boosting.search_subset(train.columns(usable), settings.seed)
        chosen = select_by_tolerance(part, boosting.BoostedAuc, settings.seed, repeats=1)
        columns = usable = [usable[at] for at in chosen]
        recipe = replace(recipe, selector=None)
    return recipe, columns, boosting.tune(train.columns(usable), boosting.Grid(), settings.seed)
