"""A finished model's performance on new records, measured as a study measures a holdout."""

import numpy as np

from riskward.models.data.folds import assign_folds
from riskward.models.data.sample import Flags, Floats, Indices, Sample
from riskward.models.metrics.logistic import expit
from riskward.models.study.groups import margin_of_mean
from riskward.models.study.results import compare
from riskward.models.study.testing import TrialResult
from riskward.models.study.trials import BLOCKS, Trial
from riskward.types.figures import Estimate
from riskward.types.study import MethodResult
from riskward.types.validation import NetBenefit


def performance(
    name: str, labels: Flags, logits: Floats, persons: Indices, threshold: float
) -> MethodResult:
    """Return every metric with its interval, and the curves."""
    rows = np.arange(len(labels))
    sample = Sample(np.empty((len(rows), 0)), rows[:0], labels, np.ones(len(rows)), persons)
    trial = Trial(rows[:0], rows, 0, assign_folds(labels, persons, BLOCKS), overlap=0)
    flagged = float(np.mean(expit(logits) >= threshold))
    scores = TrialResult(logits, threshold, flagged, kept=None)
    return compare([(name, [scores])], [trial], sample, features=())[0]


def net_benefit_at(threshold: float, labels: Flags, risks: Floats, persons: Indices) -> NetBenefit:
    """Return the net benefit of testing from this risk on, with its interval."""
    if_tested = np.where(labels, 1, -threshold / (1 - threshold))
    gains = if_tested * (risks >= threshold)
    mean, margin = float(gains.mean()), margin_of_mean(gains, persons)
    benefit = Estimate(mean, mean - margin, mean + margin)
    return NetBenefit(threshold, benefit, float(if_tested.mean()))
