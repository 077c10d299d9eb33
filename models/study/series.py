"""Held-out performance along a series: of bags, of a search's parts, of principal components."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from riskward.config.study import StudyOptions
from riskward.models.data.sample import Floats, Sample
from riskward.models.methods.base import method_named
from riskward.models.preprocessing.clipping import clip
from riskward.models.preprocessing.preparation import Preparation
from riskward.models.selection.tolerance import ABLATIONS
from riskward.models.study.fits import RecipeFit, plan
from riskward.models.study.intervals import Replicates
from riskward.models.study.metrics import confusion, rates
from riskward.models.study.prevalence import shift_to
from riskward.models.study.recipes import Recipe
from riskward.models.study.trials import Trial, auc_in
from riskward.types.study import Variant

MAX_COMPONENTS = 20
QUICK_MODELS = ("linear-bayes", "naive-bayes", "quadratic-bayes")
"""Cheap enough to fit for each number of components. The first stands in for any other model."""


class Step(NamedTuple):
    """A variant in one trial."""

    name: str
    auc: Replicates
    amount: float
    accuracy: float = np.nan
    balanced_accuracy: float = np.nan


def by_bags(fit: RecipeFit, sample: Sample, trial: Trial, options: StudyOptions) -> list[Step]:
    """Score a bagged fit as if it had stopped after each bag. Any other fit has no steps."""
    final = fit.crossed.final
    if not final.members.by_bags:
        return []
    values = clip(sample.rows(trial.test).values[:, fit.columns], final.ranges)[:, final.columns]
    stages = enumerate(final.members.by_bags(values), 1)
    return [_step(count, count, logits, sample, trial, options) for count, logits in stages]


def component_model(recipe: Recipe) -> str:
    """Return the model that is fitted on the components of this recipe's features."""
    return recipe.model if recipe.model in QUICK_MODELS else QUICK_MODELS[0]


def components(
    fit: RecipeFit, recipe: Recipe, sample: Sample, trial: Trial, options: StudyOptions
) -> list[Step]:
    """Fit on the first principal components of the features that the fit kept."""
    kept = np.flatnonzero(fit.kept).tolist()
    ranges = {fit.columns[at]: pair for at, pair in fit.crossed.final.ranges.items()}
    train, test = (
        replace(side, values=clip(side.values, ranges)).columns(kept)
        for side in (sample.rows(trial.train), sample.rows(trial.test))
    )
    if not kept:
        return []
    preparation = Preparation.of(train, options.model.fill)
    matrix, unseen = preparation(train.values), preparation(test.values)
    variances, axes = (part[..., ::-1] for part in np.linalg.eigh(matrix.T @ matrix))
    rank = min(int((variances > 1e-9 * variances[0]).sum()), MAX_COMPONENTS)
    rotated = replace(train, values=matrix @ axes[:, :rank], levels=np.zeros(rank, dtype=np.intp))
    method, shift = (
        method_named(component_model(recipe)),
        shift_to(options.prevalence, train.labels),
    )
    steps = []
    for count in range(1, rank + 1):
        model = method.fit(rotated.columns(list(range(count))), options.model)
        logits = model.score(unseen @ axes[:, :count]) + shift
        explained = float(variances[:count].sum() / variances.sum())
        steps.append(_step(count, explained, logits, sample, trial, options))
    return steps


def ablations_of(recipe: Recipe) -> dict[str, Recipe]:
    """Return a recipe that has the tolerance search, without it and with each form of it."""
    forms = {name: replace(recipe, search=name) for name in ABLATIONS}
    return {"none": replace(recipe, selector=None), **forms}


def run_ablation(
    sample: Sample, names: tuple[str, ...], trial: Trial, recipe: Recipe, options: StudyOptions
) -> tuple[Floats, float]:
    """Return a recipe's logits for the test records, uncalibrated, and its number of features."""
    train = sample.rows(trial.train)
    planned = plan(train, names, recipe, options)
    fit = planned.uncalibrated(train)
    logits = fit.logits(sample.rows(trial.test).values[:, planned.columns]).mean(axis=1)
    return logits, len(fit.columns) if fit.members.kept is None else float(fit.members.kept.sum())


def _step(
    count: int, amount: float, logits: Floats, sample: Sample, trial: Trial, options: StudyOptions
) -> Step:
    """Judge a variant's logits. It decides as its published form does: at even odds."""
    decided = rates(confusion(sample.labels[trial.test], logits > 0), options.prevalence)
    area = auc_in(trial, sample.labels, logits)
    return Step(str(count), area, amount, decided["accuracy"], decided["balanced_accuracy"])


def summarise(runs: Sequence[Sequence[Step]], trials: float) -> list[Variant]:
    """Average the trials up to the median one's length. A shorter one stays at its last step."""
    runs = sorted(runs, key=len)
    if not runs[0]:
        return []  # Some training fold had no usable feature.
    variants = []
    for at, step in enumerate(runs[len(runs) // 2]):
        _, aucs, *figures = zip(*(run[min(at, len(run) - 1)] for run in runs), strict=True)
        area = Replicates.mean(aucs).share(trials)
        variants.append(Variant(step.name, area, *np.mean(figures, axis=1).tolist()))
    return variants
