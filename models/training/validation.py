"""How good a fitted model is on records that no part of it had seen."""

import numpy as np

from riskward.models.data.folds import splits
from riskward.models.data.sample import Floats, Sample, effective_weights
from riskward.models.methods.base import Members
from riskward.models.metrics.auc import delong
from riskward.models.metrics.logistic import expit, log_losses
from riskward.models.metrics.wilson import Z_95, wilson
from riskward.models.training.calibration import StackedCalibration
from riskward.models.training.crossfit import CrossFit
from riskward.types.model import Validation

SHARED_RECORDS = 2.0
"""How much cross-validation can raise the AUC's variance. Each pair of records is used twice,
once with either as the test case; with weak features the two uses err together."""


def held_out_logits(crossed: CrossFit[Members], sample: Sample) -> Floats:
    """Return each record's logit, with even the calibration learned from the other folds."""
    weights = effective_weights(sample.weights, sample.labels)
    logits = np.zeros(len(sample))
    for train, test in splits(crossed.folds):
        calibration = StackedCalibration.of(
            crossed.held_out[train], sample.labels[train], weights[train]
        )
        logits[test] = calibration(crossed.held_out[test])
    return logits


def validate(logits: Floats, sample: Sample) -> Validation:
    """Return the weighted figures of held-out logits.

    The AUC has a Wilson interval, which is sound even near 1, from DeLong's error by person.
    """
    labels, weights = sample.labels, sample.weights
    shares = weights / np.where(labels, weights @ labels, weights @ ~labels)
    area, error = delong(logits, labels, weights, sample.persons)
    margin = Z_95 * error * SHARED_RECORDS**0.5
    # Under separation the data show no variance, and the number of records has to do.
    auc = wilson(area, np.inf if margin > 1e-9 else 1 / float(shares @ shares), margin)
    log_loss = np.average(log_losses(logits, labels), weights=weights)
    brier = np.average((expit(logits) - labels) ** 2, weights=weights)
    return Validation(*auc, float(log_loss), float(brier))
