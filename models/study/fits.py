"""A recipe, fitted to training records: its steps, its model and its calibration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from riskward.config.methods import METHODS, SEQUENTIAL
from riskward.config.model import ModelSettings
from riskward.config.study import StudyOptions
from riskward.models.data.sample import Floats, Sample
from riskward.models.learners import boosting
from riskward.models.methods.base import AdditiveMembers, Members, Method, method_named
from riskward.models.preprocessing.pruning import preferred_columns
from riskward.models.preprocessing.resampling import rebalanced
from riskward.models.selection.criteria import bayes_criterion, replacement_risks, worth_keeping
from riskward.models.selection.tolerance import ABLATIONS, select_by_tolerance
from riskward.models.study.prevalence import shift_to
from riskward.models.study.recipes import Recipe
from riskward.models.training.crossfit import CrossFit, Fit, cross_fit, fit_once
from riskward.models.training.fitting import fit_calibrated

NOTHING = Members(lambda values: np.zeros(len(values)))
"""The model of no features."""


class Plan(NamedTuple):
    """What is left to fit once a recipe's costly searches have run."""

    columns: list[int]
    settings: ModelSettings
    method: Method[Members]
    preferred: list[int]
    tuned: boosting.Hyperparameters | None = None

    def uncalibrated(self, train: Sample) -> Fit[Members]:
        """Fit without inner folds, which is enough to rank. It scores the plan's columns."""
        part = train.columns(self.columns)
        return fit_once(part, self.settings, self.method, None, self.preferred)


@dataclass(frozen=True)
class RecipeFit:
    """A fitted recipe."""

    logits: Callable[[Floats], Floats]
    """From raw values, calibrated to the stated prevalence, or else to that of the training."""
    held_out_logits: Floats
    """Of the training records, on the same scale."""
    crossed: CrossFit[Members]
    columns: list[int]
    """Those that `crossed` was given."""
    kept: Floats
    """For each feature, 1 or 0, or the share of the bags that kept it."""
    selects: bool
    tuned: boosting.Hyperparameters | None


def fit_recipe(
    train: Sample, names: tuple[str, ...], recipe: Recipe, options: StudyOptions
) -> RecipeFit:
    """Clip, select, rebalance, tune, fit and calibrate."""
    crossed: CrossFit[Members]
    logits: Callable[[Floats], Floats]
    columns, shares, tuned = list(range(train.width)), None, None
    spec, shift = METHODS[recipe.model], shift_to(options.prevalence, train.labels)
    # The night's fit does not report what each bag selected, which a study shows.
    if (
        spec.is_scorecard
        and not spec.arguments.get("select")
        and recipe.selector in (None, *SEQUENTIAL)
    ):
        fitted = fit_calibrated(train, names, recipe.settings(options.model))
        crossed, logits = fitted.crossed, fitted.model.shifted(shift).logits
    else:
        columns, settings, method, preferred, tuned = plan(train, names, recipe, options)
        crossed = cross_fit(train.columns(columns), settings, method, None, preferred)
        shares = crossed.final.members.kept

        def logits(values: Floats) -> Floats:
            return crossed.calibration(crossed.final.logits(values[:, columns])) + shift

    kept = np.zeros(train.width)
    kept[np.take(columns, crossed.final.columns).astype(np.intp)] = 1 if shares is None else shares
    selects = bool(recipe.selector or recipe.pruned or shares is not None)
    held_out = crossed.calibration(crossed.held_out) + shift
    return RecipeFit(logits, held_out, crossed, columns, kept, selects, tuned)


def plan(train: Sample, names: tuple[str, ...], recipe: Recipe, options: StudyOptions) -> Plan:
    """Return the recipe as one method, with the steps that a night lacks inside it."""
    # `_with_steps` rebalances, so that its own selector sees only real records.
    settings = recipe.settings(options.model).model_copy(update={"imbalance": "threshold"})
    arguments = {name: getattr(options, name) for name in METHODS[recipe.model].study_options}
    columns = list(range(train.width))
    if recipe.model == "lightgbm":
        recipe, columns, arguments["tuned"] = _searched_once(train, names, recipe, settings)
    preferred = preferred_columns([names[column] for column in columns], settings.prefer)
    method = _with_steps(method_named(recipe.model, **arguments), recipe, options)
    return Plan(columns, settings, method, preferred, arguments.get("tuned"))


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
            search = ABLATIONS[recipe.search]
            columns = select_by_tolerance(sample, bayes_criterion(settings), settings.seed, search)
        elif recipe.selector == "prediction-risk":
            whole = fit_model(sample)
            risks = replacement_risks(lambda values: whole.logits(values).mean(axis=1), sample)
            columns = np.flatnonzero(worth_keeping(risks)).tolist()
        else:
            return fit_model(sample)
        return _widened(fit_model(sample.columns(columns)), columns, sample.width)

    return Method(fit, fills=method.fills)


def _widened(inner: Members, columns: list[int], width: int) -> Members:
    """Return members that were fitted on these columns as members of a wider matrix."""

    def spread(figures: Floats | float, elsewhere: float) -> Floats:
        wide = np.full(width, elsewhere)
        wide[columns] = figures
        return wide

    by_bags = inner.by_bags
    wide = replace(
        inner,
        score=lambda values: inner.score(values[:, columns]),
        kept=spread(1 if inner.kept is None else inner.kept, 0.0),
        selected=(),
        facts={name: spread(figures, np.nan) for name, figures in inner.facts.items()},
        by_bags=(lambda values: by_bags(values[:, columns])) if by_bags else None,
    )
    if isinstance(wide, AdditiveMembers):
        combined = wide.combined
        return replace(wide, combined=lambda weights: combined(weights).renumbered(columns))
    return wide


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
        search = ABLATIONS[recipe.search]
        chosen = select_by_tolerance(part, boosting.BoostedAuc, settings.seed, search, repeats=1)
        columns = usable = [usable[at] for at in chosen]
        recipe = replace(recipe, selector=None)
    return recipe, columns, boosting.tune(train.columns(usable), boosting.Grid(), settings.seed)
