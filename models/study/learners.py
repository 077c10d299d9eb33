"""Each recipe as a method that the night's own pipeline can clip for, fit and calibrate.

To add a model that is not a scorecard, give it a case in `_model` and a name in `recipes.MODELS`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast, get_args

import numpy as np

from riskward.config.model import ModelSettings
from riskward.config.study import BaselineName, StudyOptions
from riskward.models.data.sample import Floats, Sample
from riskward.models.learners import boosting
from riskward.models.learners.bags import bagged_bayes, draw_bags
from riskward.models.learners.gaussian import quadratic_bayes
from riskward.models.methods import Method, method_named
from riskward.models.preprocessing.resampling import rebalanced
from riskward.models.selection import tolerance
from riskward.models.selection.criteria import HeldOutAuc, replacement_risks, worth_keeping
from riskward.models.study.recipes import SCORECARDS, Recipe


@dataclass(frozen=True)
class Scorer:
    """Members that need not add up to a scorecard."""

    score: Callable[[Floats], Floats]
    kept: Floats | None = None
    """If it selects: for each feature, 1 or 0, or the share of its bags that kept it."""
    names: tuple[str, ...] = ()
    selected: tuple[int, ...] = ()

    def logits(self, values: Floats) -> Floats:
        """A row for each record and a column for each member."""
        return self.score(values).reshape(len(values), -1)


NOTHING = Scorer(lambda values: np.zeros(len(values)))
"""The model of no features."""


def fills(recipe: Recipe) -> bool:
    """Whether its model needs a value in every cell."""
    if recipe.model in SCORECARDS:
        return method_named(recipe.settings(ModelSettings()).method).fills
    return recipe.model == "quadratic-bayes" or recipe.model.endswith("svm")


def check_can_run(recipe: Recipe, records: int, rarer: int) -> None:
    """Refuse before any fitting, given the most that a training fold holds."""
    if recipe.model == "lightgbm" or recipe.selector == "tolerance":
        boosting.library()
    if recipe.model in get_args(BaselineName):
        from riskward.models.learners.baselines import check_size

        if recipe.rebalancing in ("undersample", "smote"):
            rarer = rarer if recipe.rebalancing == "undersample" else records - rarer
            records = 2 * rarer
        check_size(cast(BaselineName, recipe.model), records, rarer)


def learner(recipe: Recipe, options: StudyOptions, shape: boosting.Shape) -> Method[Scorer]:
    """The method, with its own selector and rebalancing. `shape` is LightGBM's, if it is that."""

    def fit(sample: Sample, _: ModelSettings) -> Scorer:
        settings = recipe.settings(options.model)
        if not sample.width:
            return NOTHING

        def fitted(records: Sample) -> Scorer:
            even = rebalanced(records, settings.imbalance, settings.prior, settings.seed)
            return _model(recipe.model, even, settings, options, shape)

        if recipe.selector == "tolerance":
            folds = tolerance.repeated_splits(sample, tolerance.REPEATS, settings.seed)
            judge = HeldOutAuc(sample, folds, settings.var_smoothing, settings.term_limit)
            search = tolerance.Search()
            columns = sorted(search.run(judge, tolerance.candidates_of(sample), sample.width))
        elif recipe.selector == "prediction-risk":
            whole = fitted(sample)
            risks = replacement_risks(lambda values: whole.logits(values).mean(axis=1), sample)
            columns = np.flatnonzero(worth_keeping(risks)).tolist()
        else:
            return fitted(sample)
        inner = fitted(sample.columns(columns))
        kept = np.zeros(sample.width)
        kept[columns] = 1 if inner.kept is None else inner.kept
        return replace(inner, score=lambda values: inner.score(values[:, columns]), kept=kept)

    return Method(fit, fills=fills(recipe))


def _model(
    name: str, sample: Sample, settings: ModelSettings, options: StudyOptions, shape: boosting.Shape
) -> Scorer:
    match name:
        case "quadratic-bayes":
            return Scorer(quadratic_bayes(sample, settings.var_smoothing, settings.fill).logits)
        case "lightgbm":
            return Scorer(boosting.Boosted.of(sample, shape).logits)
        case "prfs-fpusab":
            bags = draw_bags(sample, "farthest", settings.n_bags, settings.seed)
            fits, kept = bagged_bayes(
                sample, bags, True, settings.var_smoothing, settings.term_limit
            )
            return Scorer(fits.mean(kept).logits, kept.mean(axis=0))
        case _ if name in SCORECARDS:
            members = method_named(settings.method).fit(sample, settings)
            return Scorer(members.logits, names=members.names)
    from riskward.models.learners.baselines import fit_baseline

    baseline = fit_baseline(
        sample,
        cast(BaselineName, name),
        settings.fill,
        options.scale,
        settings.n_bags,
        settings.seed,
    )
    return Scorer(baseline.logits, baseline.kept)
