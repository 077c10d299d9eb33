"""Fit the night's method, and add its members up to one calibrated model."""

from collections.abc import Mapping
from dataclasses import dataclass

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.methods.base import AdditiveMembers, method_named
from riskward.models.metrics.logistic import matching_shift
from riskward.models.preprocessing.pruning import preferred_columns
from riskward.models.scorecard.additive import Additive
from riskward.models.training.crossfit import CrossFit, FoldPlan, cross_fit
from riskward.types.model import FoldChoices
from riskward.types.scorecard import Bounds


@dataclass(frozen=True)
class Fitted:
    """A calibrated model, and how it came about, with features by name."""

    model: Additive
    """Level beyond the clipped range of the training records, so it needs no clipping."""
    members: dict[str, float]
    selected: tuple[str, ...]
    left_out: dict[str, str]
    crossed: CrossFit[AdditiveMembers]
    logits: Floats
    """Of the training records."""


def fit_calibrated(
    sample: Sample,
    names: tuple[str, ...],
    settings: ModelSettings,
    bounds: Mapping[str, Bounds] | None = None,
    cores: int = 1,
    choices: FoldChoices | None = None,
) -> Fitted:
    """Fit and calibrate the method of the settings. Without `bounds`, it learns its own."""
    given = None if bounds is None else bounds_by_column(bounds, names)
    preferred = preferred_columns(names, settings.prefer)
    method, plan = method_named(settings.method), _plan(choices, names) if choices else None
    crossed = cross_fit(sample, settings, method, given, preferred, cores, plan)
    final, weights = crossed.final, crossed.calibration.weights
    model = final.members.combined(weights).renumbered(final.columns).within(final.ranges)
    logits = model.logits(sample.values)
    shift = matching_shift(logits, sample.labels, sample.weights)
    return Fitted(
        model.shifted(shift),
        dict(zip(final.members.names, (weights / weights.sum()).tolist(), strict=False)),
        tuple(names[column] for column in final.selected),
        {names[column]: reason for column, reason in final.left_out.items()},
        crossed,
        logits + shift,
    )


def _plan(choices: FoldChoices, names: tuple[str, ...]) -> FoldPlan:
    declined = [
        [names.index(name) for name in choices.names if name not in chosen]
        for chosen in (*choices.by_fold, choices.final)
    ]
    return FoldPlan(choices.folds, declined, [names.index(name) for name in choices.names])


def bounds_by_column(bounds: Mapping[str, Bounds], names: tuple[str, ...]) -> dict[int, Bounds]:
    """Return the bounds by column, for those of these features that have any."""
    return {column: bounds[name] for column, name in enumerate(names) if name in bounds}
