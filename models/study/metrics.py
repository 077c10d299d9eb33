"""How good a set of risks is: at ranking, as probabilities, and as decisions at a threshold."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_curve

from riskward.models.data.sample import Flags, Floats
from riskward.models.metrics.logistic import expit, log_losses, matching_shift
from riskward.types.study import Confusion

NEVER_NEGATIVE = ("log_loss", "brier", "observed_expected")


def measure(labels: Flags, logits: Floats, flagged: Flags) -> dict[str, float]:
    """Return every metric but the AUC, by name. One that these records leave undefined is NaN.

    Ranks go by the logit, which keeps apart the risks that round to 0 or 1.
    """
    false_rate, true_rate, _ = roc_curve(labels, logits, drop_intermediate=False)
    risks = expit(logits)
    return {
        "average_precision": float(average_precision_score(labels, logits)),
        "ks": float(np.max(true_rate - false_rate)),
        "log_loss": float(log_losses(logits, labels).mean()),
        "brier": float(np.mean((risks - labels) ** 2)),
        "calibration_intercept": matching_shift(logits, labels, np.ones(len(labels))),
        "calibration_slope": _calibration_slope(labels, logits),
        "observed_expected": float(labels.sum() / risks.sum()),
        **rates(confusion(labels, flagged)),
    }


def confusion(labels: Flags, flagged: Flags) -> Confusion:
    """Count the records by result and flag."""
    tn, fp, fn, tp = np.bincount(2 * labels + flagged, minlength=4).tolist()
    return Confusion(tp, fp, fn, tn)


def rates(counts: Confusion) -> dict[str, float]:
    """Return the metrics that follow from a confusion matrix."""
    tp, fp, fn, tn = counts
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


def _calibration_slope(labels: Flags, logits: Floats) -> float:
    positive, negative = logits[labels], logits[~labels]
    if positive.min() >= negative.max() or negative.min() >= positive.max():
        return np.nan  # Classes that do not overlap have no finite slope.
    spread = logits.std()
    standard = (logits - logits.mean()) / spread
    fit = LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000).fit(standard[:, None], labels)
    return float(fit.coef_[0, 0] / spread)
