"""Train the model that a night stores."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from riskward.config.model import MIN_PER_CLASS, ModelSettings, TierSettings
from riskward.errors import InputError
from riskward.models.calibration import risk_of
from riskward.models.encoding import Encoding
from riskward.models.fitting import fit_calibrated
from riskward.models.folds import fewest_people
from riskward.models.reduction import to_scorecard
from riskward.models.sample import Sample
from riskward.models.threads import one_blas_thread
from riskward.models.tiers import choose_cuts
from riskward.models.validation import held_out_logits, validate
from riskward.records.model import TrainedModel, TrainingSet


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
    with ThreadPoolExecutor(cores) as pool:
        reduced = pool.submit(to_scorecard, fitted.model, sample.values, sample.weights, encoding)
        logits = held_out_logits(fitted.crossed, sample)
        validation = validate(logits, sample)
    scorecard = reduced.result()
    used = {term.feature for term in scorecard.terms}
    cuts = choose_cuts(
        risk_of(fitted.logits),
        sample.labels,
        sample.weights,
        tiers,
        training_set.records_a_day,
        held_out_risks=fitted.crossed.held_out_risks,
    )
    return TrainedModel(
        method=model.method,
        scorecard=scorecard,
        bounds=training_set.bounds,
        cuts=cuts,
        validation=validation,
        folds=(fitted.crossed.folds + 1).astype(np.int16),
        held_out_risks=risk_of(logits).astype(np.float64),
        members=fitted.members,
        selected=fitted.selected,
        left_out={
            name: fitted.left_out.get(name, "no effect") for name in names if name not in used
        },
    )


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
    return Sample(values, encoding.levels, labels, weights, training_set.persons)
