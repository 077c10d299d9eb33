"""How good a set of risks is: at ranking, as probabilities, and as decisions at a threshold."""

import numpy as np

from riskward.models.data.sample import Flags, Floats
from riskward.models.metrics.logistic import expit, fit_logistic, log_losses, matching_shift
from riskward.models.study.prevalence import class_weights, weights_for
from riskward.types.study import Confusion

NEVER_NEGATIVE = ("log_loss", "brier", "observed_expected")


def measure(
    labels: Flags, logits: Floats, flagged: Flags, prevalence: float | None = None
) -> dict[str, float]:
    """Return every metric but the AUC, by name. One that these records leave undefined is NaN.

    Ranks go by the logit, which keeps apart the risks that round to 0 or 1. A study measures each
    method dozens of times, and scikit-learn would take as long over that as over the fits.
    """
    weights, risks = weights_for(prevalence, labels), expit(logits)
    false_rate, true_rate = roc_points(labels, logits)
    share = float(np.average(labels, weights=weights))
    found, alarms = share * true_rate[1:], (1 - share) * false_rate[1:]
    intercept = matching_shift(logits, labels, weights)
    return {
        "average_precision": float(np.diff(true_rate) @ (found / (found + alarms))),
        "ks": float(np.max(true_rate - false_rate)),
        "log_loss": float(log_losses(logits, labels) @ weights) / len(labels),
        "brier": float((risks - labels) ** 2 @ weights) / len(labels),
        "calibration_intercept": intercept,
        "calibration_slope": _calibration_slope(labels, logits + intercept, weights),
        "observed_expected": float(labels @ weights / (risks @ weights)),
        **rates(confusion(labels, flagged), prevalence),
    }


def roc_points(labels: Flags, logits: Floats) -> tuple[Floats, Floats]:
    """Return the false and the true positive rate at each threshold, from flagging nobody on."""
    order = np.argsort(-logits, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(logits[order])), len(order) - 1)
    found = labels[order].cumsum()[ends]
    alarms = ends + 1 - found
    return np.append(0, alarms / alarms[-1]), np.append(0, found / found[-1])


def confusion(labels: Flags, flagged: Flags) -> Confusion:
    """Count the records by result and flag."""
    tn, fp, fn, tp = np.bincount(2 * labels + flagged, minlength=4).tolist()
    return Confusion(tp, fp, fn, tn)


def rates(counts: Confusion, prevalence: float | None = None) -> dict[str, float]:
    """Return the metrics that follow from a confusion matrix, at its own or a stated prevalence."""
    tp, fp, fn, tn = counts
    negative, positive = class_weights(prevalence, (tp + fn) / sum(counts))
    tp, fp, fn, tn = tp * positive, fp * negative, fn * positive, tn * negative
    sensitivity, specificity = _share(tp, fn), _share(tn, fp)
    return {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": _share(tp, fp),
        "npv": _share(tn, fn),
        "accuracy": _share(tp + tn, fp + fn),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "f1": _share(2 * tp, fp + fn),
    }


def most_trials(counts: Confusion) -> dict[str, float]:
    """Return the most independent trials that each metric that is a share can be worth."""
    tp, fp, fn, tn = counts
    positives, negatives = tp + fn, fp + tn
    pairs = positives * negatives / (positives + negatives)
    return {
        "auc": 3 * pairs,  # An AUC of 0.5 has the variance of a coin tossed this often.
        "average_precision": 2 * positives,
        "ks": 2 * pairs,
        "sensitivity": positives,
        "specificity": negatives,
        "ppv": tp + fp,
        "npv": tn + fn,
        "accuracy": positives + negatives,
        "balanced_accuracy": 4 * pairs,
        "f1": 2 * tp + fp + fn,
    }


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part + rest else np.nan


def _calibration_slope(labels: Flags, logits: Floats, weights: Floats) -> float:
    positive, negative = logits[labels], logits[~labels]
    if positive.min() >= negative.max() or negative.min() >= positive.max():
        return np.nan  # Classes that do not overlap have no finite slope.
    spread = logits.std()
    design = np.stack([(logits - logits.mean()) / spread, np.ones(len(logits))])
    # It starts from a slope of 1, which calibrated risks are near.
    start, flat = np.array([spread, logits.mean()]), 1e-12 * np.eye(2)
    point, _ = fit_logistic(design, labels, weights, start, flat, tolerance=1e-12)
    return float(point[0] / spread)
