"""From case-control records to a population whose prevalence is stated. None states none."""

import numpy as np

from riskward.models.data.sample import Flags, Floats
from riskward.types.figures import Estimate


def shift_to(prevalence: float | None, labels: Flags) -> float:
    """Return what to add to logits that are calibrated to these records."""
    negative, positive = class_weights(prevalence, float(labels.mean()))
    return float(np.log(positive / negative))


def weights_for(prevalence: float | None, labels: Flags) -> Floats:
    """Return weights that average 1, under which the records have that prevalence."""
    negative, positive = class_weights(prevalence, float(labels.mean()))
    return np.where(labels, positive, negative)


def shifted(share: Estimate, shift: float) -> Estimate:
    """Return a share of positives among the records as one among the population."""
    factor = float(np.exp(shift))
    return Estimate(*(factor * end / (1 + (factor - 1) * end) for end in share))


def class_weights(prevalence: float | None, share: float) -> tuple[float, float]:
    """Return a negative's weight and a positive's, where this share of the records is positive."""
    return ((1 - prevalence) / (1 - share), prevalence / share) if prevalence else (1.0, 1.0)
