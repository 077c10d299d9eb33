"""Features that no model should be fitted on, each with the reason."""

import numpy as np

from riskward.models.data.sample import Flags, Floats, Sample, count_distinct
from riskward.models.learners.naive_bayes import BayesFits

MIN_VALUES = 3
"""In each class. With fewer, a feature's spread in that class is anyone's guess."""
MANY_POSITIVES = 20
"""With values for so many positives and hardly a negative, being filled is itself evidence."""
MANY_LEVELS = 20
"""A category with more levels than this, and under two records for each, is an id of some kind."""
MAX_FEATURES = 500
"""Only the strongest this many go on to a fit, whose time grows with up to their cube."""


def unusable(sample: Sample, max_missing: float) -> dict[int, str]:
    """Return the reason for each column that is left out."""
    reasons = (
        _reason(values, sample.labels, bool(levels), max_missing)
        for values, levels in zip(sample.values.T, sample.levels, strict=True)
    )
    left_out = {column: reason for column, reason in enumerate(reasons) if reason}
    if sample.width - len(left_out) > MAX_FEATURES:
        usable = [column for column in strongest_first(sample) if column not in left_out]
        left_out |= dict.fromkeys(usable[MAX_FEATURES:], "not selected")
    return left_out


def strongest_first(sample: Sample) -> list[int]:
    """Return the columns by how far a cautious naive Bayes term of each moves a record's logit."""
    sample = sample.subsample(2000)
    fits = BayesFits.on_all(sample, var_smoothing=0.25, limit=2)
    order: list[int] = np.argsort(-fits.terms(0, sample.values).std(axis=1), kind="stable").tolist()
    return order


def _reason(values: Floats, labels: Flags, is_category: bool, max_missing: float) -> str | None:
    filled = ~np.isnan(values)
    count, positives = np.count_nonzero(filled), np.count_nonzero(filled & labels)
    if len(values) - count > max_missing * len(values):
        return "often missing"
    fewest = positives if positives >= MANY_POSITIVES else min(positives, count - positives)
    if fewest < min(MIN_VALUES, labels.sum(), (~labels).sum()):
        return "too few values"
    # One value beside blanks is a tick box, which does tell records apart.
    if filled.all() and not np.ptp(values):
        return "constant"
    if is_category and count_distinct(values[filled]) > max(MANY_LEVELS, count / 2):
        return "id-like"
    return None
