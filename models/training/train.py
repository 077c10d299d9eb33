"""Train the model that a night stores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.model import MIN_PER_CLASS, ModelSettings, TierSettings
from riskward.errors import InputError
from riskward.models.data.encoding import Encoding, encode_sample
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.folds import fewest_people
from riskward.models.data.sample import Floats, Indices, Sample
from riskward.models.metrics.logistic import expit, matching_shift
from riskward.models.scorecard.additive import Additive
from riskward.models.scorecard.reduction import to_scorecard
from riskward.models.training.crossfit import one_blas_thread
from riskward.models.training.fitting import bounds_by_column, fit_calibrated
from riskward.models.training.testing_chance import weights_for_everyone
from riskward.models.training.tiers import choose_cuts
from riskward.models.training.untested import extend_trends, find_differences
from riskward.models.training.validation import held_out_logits, validate
from riskward.types.model import TrainedModel, TrainingSet, Untested
from riskward.types.scorecard import Bounds

UNTESTED_FOR_TRENDS = 0.2
"""With a smaller share untested, the tested cover their values, and the model stays as fitted."""


class _CalibratedFit(NamedTuple):
    """A calibrated model, and what its cuts and figures are computed from."""

    model: Additive
    bounds: Mapping[str, Bounds]
    risks: Floats
    held_out_logits: Floats
    threshold_risks: Floats
    """Held-out risks on one calibration, for the policies that look at results."""
    weights: Floats
    """With which the training records stand for everyone."""
    prevalence: float
    untested: tuple[Floats, float] | None = None
    """Their risks, and how many records each stands for."""


def train(training_set: TrainingSet, model: ModelSettings, tiers: TierSettings) -> TrainedModel:
    """Fit, calibrate, validate and cut into tiers. The same input gives the same model."""
    with one_blas_thread() as cores:
        sample, encoding = _checked_sample(training_set)
        names = encoding.names
        fitted = fit_calibrated(
            sample, names, model, training_set.bounds, cores, training_set.choices
        )
        untested = training_set.untested
        differences = (
            find_differences(_as_tested(training_set), untested.features) if untested else {}
        )
        if choices := training_set.choices:
            # What only a fold chose is no feature of this model.
            names = tuple(
                name for name in names if name in choices.final or name not in choices.names
            )
            differences = {name: way for name, way in differences.items() if name in names}
        fit = _CalibratedFit(
            fitted.model,
            training_set.bounds,
            expit(fitted.logits),
            held_out_logits(fitted.crossed, sample),
            fitted.crossed.held_out_risks,
            sample.weights,
            sample.prevalence,
        )
        if untested and differences:
            fit = _for_everyone(fit, sample, fitted.crossed.folds, untested, encoding, model)
        scorecard = to_scorecard(fit.model, sample.values, sample.weights, encoding)
        validation = validate(fit.held_out_logits, replace(sample, weights=fit.weights))
    used = scorecard.features
    cuts = choose_cuts(
        fit.risks,
        sample.labels,
        sample.weights,
        tiers,
        training_set.records_a_day,
        held_out_risks=fit.threshold_risks,
        untested=fit.untested,
    )
    tested = float(sample.weights.sum())
    return TrainedModel(
        method=model.method,
        scorecard=scorecard,
        bounds=fit.bounds,
        cuts=cuts,
        validation=validation,
        folds=(fitted.crossed.folds + 1).astype(np.int16),
        held_out_risks=expit(fit.held_out_logits).astype(np.float64),
        members=fitted.members,
        selected=fitted.selected,
        left_out={
            name: fitted.left_out.get(name, "no effect") for name in names if name not in used
        },
        prevalence=fit.prevalence,
        tested_share=tested / (tested + (untested.weight * len(untested.days) if untested else 0)),
        untested_differ=differences,
    )


def _as_tested(records: TrainingSet) -> pl.DataFrame:
    """Return the features with the classes in their true mix, if each was sampled at its own rate.

    Otherwise the untested would seem to differ from a sample that favours the rarer class.
    """
    labels, weights = records.labels.astype(bool), records.weights
    if np.ptp(weights[labels]) or np.ptp(weights[~labels]) or not np.ptp(weights):
        return records.features
    is_kept = np.random.default_rng(0).random(len(weights)) < weights / weights.max()
    return records.features.filter(is_kept)


def _for_everyone(
    fit: _CalibratedFit,
    sample: Sample,
    folds: Indices,
    untested: Untested,
    encoding: Encoding,
    settings: ModelSettings,
) -> _CalibratedFit:
    """Carry the fit over to untested records that are unlike the tested."""
    model, bounds, held_out = fit.model, fit.bounds, fit.held_out_logits
    sizes = [sample.weights.sum(), untested.weight * len(untested.days)]
    if sizes[1] >= UNTESTED_FOR_TRENDS * sum(sizes):
        bounds = _widened(bounds, untested.features, settings)
        by_column = bounds_by_column(bounds, encoding.names)
        model, held_out = extend_trends(model, held_out, folds, sample, by_column)
        shift = matching_shift(model.logits(sample.values), sample.labels, sample.weights)
        model = model.shifted(shift)
    theirs = model.logits(encoding.encode(untested.features))
    return _CalibratedFit(
        model,
        bounds,
        expit(model.logits(sample.values)),
        held_out,
        expit(held_out),
        weights_for_everyone(held_out, sample.weights, theirs, untested.weight),
        float(np.average([sample.prevalence, expit(theirs).mean()], weights=sizes)),
        (expit(theirs), untested.weight),
    )


def _widened(
    bounds: Mapping[str, Bounds], untested: pl.DataFrame, model: ModelSettings
) -> dict[str, Bounds]:
    """Widen the bounds of the tested, which would clip many of the untested."""
    widened = {}
    for name, pair in bounds.items():
        limits = (
            untested[name].quantile(q, "linear") for q in (model.clip_lower, model.clip_upper)
        )
        ends = [*pair, *(limit for limit in limits if limit is not None)]
        widened[name] = Bounds(min(ends), max(ends))
    return widened


def _checked_sample(training_set: TrainingSet) -> tuple[Sample, Encoding]:
    labels, weights = training_set.labels.astype(bool), training_set.weights
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise ValueError("Every training record needs a positive weight.")
    # Callers hold to MIN_PER_CLASS. Only with fewer than two can folds not be drawn at all.
    if fewest_people(labels, training_set.persons) < 2:
        raise InputError(
            f"A model needs {MIN_PER_CLASS} people with a positive result and {MIN_PER_CLASS} "
            "with a negative one. Load more results."
        )
    sample, encoding = encode_sample(training_set.features, labels, training_set.persons, weights)
    return group_copies(sample), encoding
