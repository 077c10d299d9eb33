"""The evidence that a change of model must show, always on results that it was not fitted on.

A sum of log loss saved on such results is a log likelihood ratio. If the model in service is
right, the chance that it ever reaches m is below exp(-m), however often one looks.
"""

from typing import Literal, NamedTuple

import numpy as np

from riskward.models.data.sample import Floats, effective_weights
from riskward.models.metrics.logistic import expit, log_losses
from riskward.models.training.recalibration import Prior, Recalibration, fit_line
from riskward.models.updating.regime import Regime
from riskward.types.monitoring import Incumbent, Results

MARGIN = 5.0
MARGIN_AFTER_SHIFT = 2.0
"""It is smaller, since the shift has already passed a test that allows for looking every night."""
MARGIN_FOR_SLOPE = 3.0
"""A new slope must save this much more than a new intercept alone."""
MIN_CHANGE = 0.1
"""A smaller change of the logit, about a tenth of a risk, is not worth a new model."""
MIN_SLOPE = 0.1
SLOPE_PRIOR_SD = 0.3
ROUNDS = 5
MORE_DATA = 1.5
FAR_MORE_DATA = 4.0
Z_FOR_REFIT = 3.0
Z_WITH_MORE_DATA = 1.0
"""With more records than the incumbent, a refit is likely better before any result is seen.
With far more, it need only be no worse."""
MIN_SAVING = 0.003
"""The share of the log loss that a refit must save to be worth moving people between tiers."""
MIN_COMPARED_PER_CLASS = 10


class Correction(NamedTuple):
    """A new intercept or slope for the model in service, or none."""

    change: Literal["keep", "intercept", "slope"]
    prior: Prior
    prequential_logits: Floats
    """The regime's logits, each corrected by the results before it alone."""
    line: Recalibration = Recalibration()
    rough: bool = True
    """Whether it rests on the results alone, and so should be refined as more come."""
    settles: bool = False
    """Whether it refines an earlier correction, which rested on fewer results."""


class Comparison(NamedTuple):
    """The log loss that a challenger saves, as a share of its rival's, and the z-score of that."""

    results: int
    saving: float
    z: float


def choose_correction(regime: Regime, model: Incumbent) -> Correction:
    """Return the least of keeping, a new intercept and a new slope that the results call for."""
    results = regime.results

    def trial(change: Literal["intercept", "slope"], prior: Prior) -> Correction:
        return Correction(
            change, prior, _prequential(results, prior), fit_correction(results, prior)
        )

    def loss(correction: Correction) -> float:
        return float(log_losses(correction.prequential_logits, results.labels).sum())

    def loss_for_everyone(correction: Correction) -> float:
        return float(
            log_losses(correction.prequential_logits, results.labels) @ _ess_weights(results)
        )

    def size(correction: Correction) -> float:
        moves = np.abs(correction.line(results.logits) - results.logits)
        return float(np.average(moves, weights=expit(results.logits)))

    keep = Correction("keep", Prior(offset_sd=0), results.logits)
    best = level = trial("intercept", Prior(offset_sd=0.5))
    smallest = MIN_CHANGE
    if (offset := regime.suspected_offset) is not None:
        # The features tell the lab's offset more exactly than months of results could.
        suspected = trial("intercept", Prior(offset, 0.02 + abs(offset) / 10))
        if loss(suspected) < loss(level) + MARGIN_AFTER_SHIFT:
            best = suspected._replace(rough=False)
        smallest /= 2
    slope = trial("slope", Prior(offset_sd=0.5, slope_sd=SLOPE_PRIOR_SD))
    # A slope that only the high tier vouches for would swing the risks of all the others.
    gain = min(each(best) - each(slope) for each in (loss, loss_for_everyone))
    if slope.line.slope >= MIN_SLOPE and gain >= MARGIN_FOR_SLOPE:
        best = slope
    margin = MARGIN if regime.onset is None else MARGIN_AFTER_SHIFT
    harmless = loss_for_everyone(best) <= loss_for_everyone(keep)
    if loss(keep) - loss(best) >= margin and size(best) >= smallest and harmless:
        return best
    # A correction made as soon as the evidence allowed is rough, and errs on the large side.
    settling = regime.onset is None and 0 < model.shift_results <= len(results) / MORE_DATA
    error = fit_line(results.logits, results.labels, level.prior)[1][0]
    if settling and size(level) >= max(MIN_CHANGE / 2, error):
        return level._replace(settles=True)
    return keep


def fit_correction(results: Results, prior: Prior) -> Recalibration:
    """Fit a line to the unweighted results, then set its level for everyone that they stand for."""
    line = fit_line(results.logits, results.labels, prior)[0]
    if not (prior.offset_sd and len(results) and np.ptp(results.weights)):
        return line
    return Recalibration(
        line.intercept + offset_for_everyone(line(results.logits), results, prior), line.slope
    )


def offset_for_everyone(logits: Floats, results: Results, prior: Prior) -> float:
    """Return the offset that gives `logits` the right mean risk when testing is selective.

    The weighted share of positives would rest on the audit sample's few cases, and a plain offset
    would hold for the high tier alone. But testing follows the results' own logits, so a line
    through those is fair to every tier.
    """
    line = fit_line(results.logits, results.labels, prior._replace(slope_sd=SLOPE_PRIOR_SD))[0]
    return fit_line(logits, expit(line(results.logits)), Prior(), results.weights)[0].intercept


def compare(newest: Results, rival: Floats, challenger: Floats) -> Comparison:
    """Compare two log losses in pairs, weighted to stand for everyone and not only the tested."""
    if not len(newest):
        return Comparison(0, 0.0, 0.0)
    shares = newest.weights / newest.weights.sum()
    losses = log_losses(rival, newest.labels)
    saved = losses - log_losses(challenger, newest.labels)
    mean = float(shares @ saved)
    error = float(np.linalg.norm(shares * (saved - mean)))
    return Comparison(len(newest), mean / float(shares @ losses), mean / max(error, 1e-12))


def can_compare(newest: Results) -> bool:
    """Tell whether there are enough results of each class to compare two models on."""
    return bool(min(newest.labels.sum(), (1 - newest.labels).sum()) >= MIN_COMPARED_PER_CLASS)


def case_for_refit(
    comparison: Comparison, training: Results, model: Incumbent
) -> Literal["refit", "outgrown"] | None:
    """Return why a refit should serve, if it should. The more data it has, the less it must show.

    The effective sample size counts: a few heavy weights can leave thousands of new results
    worth less than the old were alone.
    """
    growth = _ess_weights(training).sum() / _ess_weights(training[: model.records]).sum()
    needed = Z_WITH_MORE_DATA if growth >= MORE_DATA else Z_FOR_REFIT
    if comparison.z >= needed and comparison.saving >= MIN_SAVING:
        return "refit"
    return "outgrown" if growth >= FAR_MORE_DATA and comparison.z > -Z_WITH_MORE_DATA else None


def _ess_weights(results: Results) -> Floats:
    """Return the weights, scaled to add up to the effective sample size."""
    if not 0 < results.labels.sum() < len(results):
        return results.weights / float(results.weights.max())
    return effective_weights(results.weights, results.labels == 1)


def _prequential(results: Results, prior: Prior) -> Floats:
    """Correct each logit by earlier results alone, in rounds that start short and then double."""
    ends = [len(results) >> halvings for halvings in reversed(range(ROUNDS))]
    return np.concatenate(
        [
            fit_line(results.logits[:start], results.labels[:start], prior)[0](
                results.logits[start:end]
            )
            for start, end in zip([0, *ends], ends, strict=False)
        ]
    )
