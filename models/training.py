"""Train the model that a night stores."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl

from riskward.config.model import MIN_PER_CLASS, ModelSettings, TierSettings
from riskward.errors import InputError
from riskward.models.calibration import matching_shift, risk_of
from riskward.models.copies import group_copies
from riskward.models.encoding import Encoding
from riskward.models.fitting import fit_calibrated
from riskward.models.folds import fewest_people
from riskward.models.reduction import to_scorecard
from riskward.models.sample import Sample
from riskward.models.testing_chance import weights_for_everyone
from riskward.models.threads import one_blas_thread
from riskward.models.tiers import choose_cuts
from riskward.models.untested import extend_trends, find_differences
from riskward.models.validation import held_out_logits, validate
from riskward.records.model import TrainedModel, TrainingSet
from riskward.records.scorecard import Bounds


def train(training_set: TrainingSet, model: ModelSettings, tiers: TierSettings) -> TrainedModel:
    """Fit, calibrate, validate and cut into tiers. The same input gives the same model."""
    _keep_freed_memory()
    with one_blas_thread() as cores:
        return _train(training_set, model, tiers, cores)


def _keep_freed_memory() -> None:
    """glibc returns freed memory to the system, and getting it back takes a fifth of a fit.

    Once it has seen a block of up to 32 MB freed, it holds on to twice as much (mallopt(3)).
    """
    np.empty(31 << 20, dtype=np.uint8)


def _train(
    training_set: TrainingSet, model: ModelSettings, tiers: TierSettings, cores: int
) -> TrainedModel:
    encoding = Encoding.of(training_set.features)
    names = encoding.names
    sample = _sample(training_set, encoding)
    fitted = fit_calibrated(sample, names, model, training_set.bounds, cores)
    untested = training_set.untested
    differences = find_differences(training_set.features, untested.features) if untested else {}
    tested = float(sample.weights.sum())
    additive, risks, honest = fitted.model, risk_of(fitted.logits), fitted.crossed.held_out_risks
    logits, everyone, others = held_out_logits(fitted.crossed, sample), sample, None
    prevalence, bounds = sample.prevalence, training_set.bounds
    if untested and differences:
        values = encoding.encode(untested.features)
        bounds = _widened(bounds, untested.features, model)
        by_column = {names.index(name): pair for name, pair in bounds.items() if name in names}
        additive, logits = extend_trends(additive, logits, fitted.crossed.folds, sample, by_column)
        own = additive.logits(sample.values)
        shift = matching_shift(own, sample.labels, sample.weights)
        additive, risks, honest = additive.shifted(shift), risk_of(own + shift), risk_of(logits)
        theirs = additive.logits(values)
        others = risk_of(theirs), untested.weight
        cases = tested * prevalence + untested.weight * float(others[0].sum())
        prevalence = cases / (tested + untested.weight * len(theirs))
        weights = weights_for_everyone(logits, sample.weights, theirs, untested.weight)
        everyone = replace(sample, weights=weights)
    with ThreadPoolExecutor(cores) as pool:
        reduced = pool.submit(to_scorecard, additive, sample.values, sample.weights, encoding)
        validation = validate(logits, everyone)
    scorecard = reduced.result()
    used = {term.feature for term in scorecard.terms}
    cuts = choose_cuts(
        risks, sample.labels, sample.weights, tiers, training_set.records_a_day, honest, others
    )
    return TrainedModel(
        method=model.method,
        scorecard=scorecard,
        bounds=bounds,
        cuts=cuts,
        validation=validation,
        folds=(fitted.crossed.folds + 1).astype(np.int16),
        held_out_risks=risk_of(logits).astype(np.float64),
        members=fitted.members,
        selected=fitted.selected,
        left_out={
            name: fitted.left_out.get(name, "no effect") for name in names if name not in used
        },
        prevalence=prevalence,
        tested_share=tested / (tested + (untested.weight * len(untested.days) if untested else 0)),
        untested_differ=differences,
    )


def _widened(
    bounds: Mapping[str, Bounds], untested: pl.DataFrame, model: ModelSettings
) -> dict[str, Bounds]:
    """The bounds of the tested would clip many of the untested."""
    widened = {}
    for name, pair in bounds.items():
        limits = (
            untested[name].quantile(q, "linear") for q in (model.clip_lower, model.clip_upper)
        )
        ends = [*pair, *(limit for limit in limits if limit is not None)]
        widened[name] = Bounds(min(ends), max(ends))
    return widened


def _sample(training_set: TrainingSet, encoding: Encoding) -> Sample:
    labels, weights = training_set.labels.astype(bool), training_set.weights
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise ValueError("Every training record needs a positive weight.")
    # Callers hold to MIN_PER_CLASS. Only with fewer than two can folds not be drawn at all.
    if fewest_people(labels, training_set.persons) < 2:
        raise InputError(
            f"A model needs {MIN_PER_CLASS} people with a positive result and {MIN_PER_CLASS} "
            "with a negative one. Load more results."
        )
    features = training_set.features
    values = encoding.encode(features) if features.width else np.empty((len(labels), 0))
    return group_copies(Sample(values, encoding.levels, labels, weights, training_set.persons))
