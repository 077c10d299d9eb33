"""A method fitted on all the records, and what it says of itself. Quality is not judged on it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from riskward.config.methods import SEQUENTIAL
from riskward.config.model import TierSettings
from riskward.config.study import StudyOptions
from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Floats, Sample
from riskward.models.methods.base import AdditiveMembers
from riskward.models.metrics.logistic import expit, matching_shift
from riskward.models.preprocessing.preparation import fill_values
from riskward.models.scorecard.reduction import to_scorecard
from riskward.models.study.fits import RecipeFit, fit_recipe
from riskward.models.study.prevalence import shift_to, weights_for
from riskward.models.study.recipes import Recipe
from riskward.models.training.tiers import choose_cuts
from riskward.types.study import FinalModel

SCORED_AGAIN = 100
"""Records of each class. A model without terms scores them once for each feature."""


def fit_final(
    sample: Sample, encoding: Encoding, recipe: Recipe, options: StudyOptions
) -> FinalModel:
    """Fit the recipe, and return its importances, its choices and any scorecard."""
    fit = fit_recipe(sample, encoding.names, recipe, options)
    final = fit.crossed.final
    given = [encoding.names[column] for column in fit.columns]
    facts = {
        name: {
            given[column]: float(figure)
            for column, figure in zip(final.columns, figures, strict=True)
            if np.isfinite(figure)
        }
        for name, figures in final.members.facts.items()
    }
    tuned = fit.tuned._asdict() if fit.tuned else {}
    model = FinalModel(len(sample), int(sample.labels.sum()), "gain", {}, facts, tuned)
    if isinstance(final.members, AdditiveMembers):
        model = _with_scorecard(model, fit, final.members, sample, encoding, options.prevalence)
    elif "gain" in facts:
        model = replace(model, importances=_shares(facts["gain"]))
    else:
        moved = dict(zip(encoding.names, _moves(fit.logits, sample), strict=True))
        model = replace(model, basis="replacement", importances=_shares(moved))
    if recipe.selector in SEQUENTIAL:
        order = [given[column] for column in final.selected]
        return replace(model, subset=order, is_ordered=True)
    kept = {name for name, share in zip(encoding.names, fit.kept, strict=True) if share}
    ranked = dict.fromkeys([*model.importances, *encoding.names])
    return replace(model, subset=[name for name in ranked if name in kept and fit.selects])


def _with_scorecard(
    model: FinalModel,
    fit: RecipeFit,
    members: AdditiveMembers,
    sample: Sample,
    encoding: Encoding,
    prevalence: float | None,
) -> FinalModel:
    final, shares = fit.crossed.final, fit.crossed.calibration.weights
    additive = members.combined(shares).renumbered(final.columns).within(final.ranges)
    logits = additive.logits(sample.values)
    shift = matching_shift(logits, sample.labels, sample.weights)
    shift += shift_to(prevalence, sample.labels)
    weights = weights_for(prevalence, sample.labels)
    scorecard = to_scorecard(additive.shifted(shift), sample.values, weights, encoding)
    ranges = {encoding.names[column]: pair for column, pair in final.ranges.items()}
    return replace(
        model,
        basis="terms",
        importances=_shares(scorecard.importances),
        scorecard=scorecard if scorecard.terms else None,
        bounds={name: pair for name, pair in ranges.items() if name in scorecard.features},
        cuts=choose_cuts(expit(logits + shift), sample.labels, weights, TierSettings()),
        members=dict(zip(members.names, (shares / shares.sum()).tolist(), strict=False)),
    )


def _moves(logits_of: Callable[[Floats], Floats], sample: Sample) -> list[float]:
    """Return how far the logit moves, on average, when each feature takes its typical value."""
    few, typical = sample.subsample(SCORED_AGAIN), fill_values(sample)
    whole = logits_of(few.values)
    replaced = (np.where(one, typical, few.values) for one in np.eye(few.width, dtype=bool))
    return [float(np.abs(logits_of(values) - whole) @ few.weights) for values in replaced]


def _shares(amounts: dict[str, float]) -> dict[str, float]:
    total = sum(amounts.values())
    ranked = sorted(amounts.items(), key=lambda item: -item[1])
    return {name: amount / total for name, amount in ranked if amount > 0}
