"""Which results describe the site as it is now: all the recent ones, or those since a shift."""

from typing import NamedTuple

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.metrics.logistic import expit
from riskward.types.alert import LASTING_DAYS
from riskward.types.monitoring import Incumbent, Results, SuspectedOffset

SHIFT_EVIDENCE = 10.0
"""The log likelihood ratio that marks a shift. Chance gives it about once in thirty years."""
MIN_CASES = 8
ENOUGH_RESULTS = 2000


class Regime(NamedTuple):
    """The results that describe the site as it is now."""

    results: Results
    onset: int | None
    """The first day of a lasting shift that the model does not yet allow for."""
    suspected_offset: float | None = None


def find_regime(results: Results, model: Incumbent, suspected: SuspectedOffset | None) -> Regime:
    """Find the current regime, given results with the model's out-of-sample logits."""
    start = min(results.days[-1] - 365, results.days[-min(ENOUGH_RESULTS, len(results))])
    if model.shift_onset is not None and model.shift_onset <= results.days[-1]:
        start = max(start, model.shift_onset)
    recent = results.since(int(start))
    evidence = _evidence_from(recent, model.shift_results or model.records)
    clearest = int(evidence.argmax())
    if suspected and len(since := recent.since(suspected.onset)):
        # The features date a shift far better than the results can.
        place = len(recent) - len(since)
        if evidence[clearest] < max(SHIFT_EVIDENCE, evidence[place] + SHIFT_EVIDENCE / 2):
            return Regime(since, suspected.onset, suspected.offset)
    if evidence[clearest] >= SHIFT_EVIDENCE:
        return Regime(recent[clearest:], int(recent.days[clearest]))
    return Regime(recent, None)


def _evidence_from(results: Results, learned_from: int) -> Floats:
    """Return half the score statistic for another intercept and slope from each result on.

    The model's own line is only as sure as the results that it was `learned_from`. Enough new
    ones would otherwise show its sampling error as a shift, and have the earlier ones forgotten.
    """
    risks = expit(results.logits)
    residuals, variances = results.labels - risks, risks * (1 - risks)
    logits = results.logits - results.logits.mean()
    level, tilt, mass, moment, inertia = (
        np.cumsum(each[::-1])[::-1]
        for each in (residuals, residuals * logits, *(variances * logits**n for n in range(3)))
    )
    mass = np.maximum(mass, 1e-9)
    spread = np.maximum(inertia - moment**2 / mass, 1)
    evidence = (level**2 / mass + (tilt - level * moment / mass) ** 2 / spread) / 2
    evidence /= 1 + mass / (learned_from * np.average(variances, weights=results.weights))
    day_before = np.concatenate([[results.days[0] - LASTING_DAYS], results.days[:-1]])
    lasting = (day_before < results.days) & (results.days[-1] - day_before >= LASTING_DAYS)
    return np.where(lasting & (mass >= MIN_CASES), evidence, 0.0)
