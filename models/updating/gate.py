"""The evidence that a change of model must show, always on results that it was not fitted on.

A sum of log loss saved on such results is a log likelihood ratio. If the model in service is
right, the chance that it ever reaches m is below exp(-m), however often one looks.
"""

from typing import Literal, NamedTuple

import numpy as np

from riskward.models.data.sample import Floats, as_evidence
from riskward.models.metrics.logistic import expit, log_losses
from riskward.models.training.recalibration import Prior, Recalibration, fit_line
from riskward.models.updating.regime import Regime
from riskward.types.monitoring import Incumbent, Results

MARGIN = 5.0
MARGIN_AFTER_SHIFT = 2.0
"""Less, since the shift itself has already passed a test that allows for looking every night."""
MARGIN_FOR_SLOPE = 3.0
"""Over a new intercept alone."""
SMALLEST_CHANGE = 0.1
"""In logits: about a tenth of a risk. Less is not worth a new model."""
SMALLEST_SLOPE = 0.1
SLOPE_DOUBT = 0.3
ROUNDS = 5
MORE_DATA = 1.5
FAR_MORE_DATA = 4.0
Z_FOR_REFIT = 3.0
Z_WITH_MORE_DATA = 1.0
"""With more records than the incumbent, a refit is likely better before any result is seen.
With far more, it need only be no worse."""
SMALLEST_SAVING = 0.003
"""The share of the log loss that a refit must save to be worth moving people between tiers."""
MIN_OF_A_CLASS = 10


class Correction(NamedTuple):
    change: Literal["keep", "intercept", "slope"]
    prior: Prior
    foretold: Floats
    """The regime's logits, each corrected by the results before it alone."""
    line: Recalibration = Recalibration()
    rough: bool = True
    """Whether it rests on the results alone, and so should be refined as more come."""
    settles: bool = False
    """Whether it refines an earlier correction, which rested on fewer results."""


class Comparison(NamedTuple):
    results: int
    saving: float
    """As a share of the rival's log loss."""
    z: float


def choose_correction(regime: Regime, model: Incumbent) -> Correction:
    """The smallest of keeping, a new intercept and a new slope that the results call for."""
    results = regime.results

    def trial(change: Literal["intercept", "slope"], prior: Prior) -> Correction:
        return Correction(change, prior, _foretell(results, prior), fit_correction(results, prior))

    def loss(correction: Correction) -> float:
        return float(log_losses(correction.foretold, results.labels).sum())

    def loss_for_everyone(correction: Correction) -> float:
        return float(log_losses(correction.foretold, results.labels) @ _worth(results))

    def size(correction: Correction) -> float:
        moves = np.abs(correction.line(results.logits) - results.logits)
        return float(np.average(moves, weights=expit(results.logits)))

    keep = Correction("keep", Prior(offset_doubt=0), results.logits)
    best = level = trial("intercept", Prior(offset_doubt=0.5))
    smallest = SMALLEST_CHANGE
    if (offset := regime.suspected_offset) is not None:
        # The features tell the lab's offset more exactly than months of results could.
        suspected = trial("intercept", Prior(offset, 0.02 + abs(offset) / 10))
        if loss(suspected) < loss(level) + MARGIN_AFTER_SHIFT:
            best = suspected._replace(rough=False)
        smallest /= 2
    slope = trial("slope", Prior(offset_doubt=0.5, slope_doubt=SLOPE_DOUBT))
    # A slope that only the high tier vouches for would swing the risks of all the others.
    gain = min(each(best) - each(slope) for each in (loss, loss_for_everyone))
    if slope.line.slope >= SMALLEST_SLOPE and gain >= MARGIN_FOR_SLOPE:
        best = slope
    margin = MARGIN if regime.onset is None else MARGIN_AFTER_SHIFT
    harmless = loss_for_everyone(best) <= loss_for_everyone(keep)
    if loss(keep) - loss(best) >= margin and size(best) >= smallest and harmless:
        return best
    # A correction made as soon as the evidence allowed is rough, and errs on the large side.
    settling = regime.onset is None and 0 < model.shift_results <= len(results) / MORE_DATA
    error = fit_line(results.logits, results.labels, level.prior)[1][0]
    if settling and size(level) >= max(SMALLEST_CHANGE / 2, error):
        return level._replace(settles=True)
    return keep


def fit_correction(results: Results, prior: Prior) -> Recalibration:
    """Fitted on results that count once each, then levelled for everyone that they stand for."""
    line = fit_line(results.logits, results.labels, prior)[0]
    if not (prior.offset_doubt and len(results) and np.ptp(results.weights)):
        return line
    return Recalibration(
        line.intercept + offset_for_everyone(line(results.logits), results, prior), line.slope
    )


def offset_for_everyone(logits: Floats, results: Results, prior: Prior) -> float:
    """What gives `logits` the right mean risk when mostly the high tier is tested.

    The weighted share of positives would rest on the audit sample's few cases, and a plain offset
    would hold for the high tier alone. But testing follows the results' own logits, so a line
    through those is fair to every tier.
    """
    line = fit_line(results.logits, results.labels, prior._replace(slope_doubt=SLOPE_DOUBT))[0]
    return fit_line(logits, expit(line(results.logits)), Prior(), results.weights)[0].intercept


def compare(newest: Results, rival: Floats, challenger: Floats) -> Comparison:
    """Paired, and weighted so that it speaks for everyone and not for the tested alone."""
    if not len(newest):
        return Comparison(0, 0.0, 0.0)
    shares = newest.weights / newest.weights.sum()
    losses = log_losses(rival, newest.labels)
    saved = losses - log_losses(challenger, newest.labels)
    mean = float(shares @ saved)
    error = float(np.linalg.norm(shares * (saved - mean)))
    return Comparison(len(newest), mean / float(shares @ losses), mean / max(error, 1e-12))


def can_compare(newest: Results) -> bool:
    return bool(min(newest.labels.sum(), (1 - newest.labels).sum()) >= MIN_OF_A_CLASS)


def case_for_refit(
    comparison: Comparison, taught: Results, model: Incumbent
) -> Literal["refit", "outgrown"] | None:
    """The more a refit is `taught` beyond the incumbent, the less it has to show.

    Results count for what they are worth: a few heavy weights can leave thousands of new ones
    teaching less than the old did alone.
    """
    growth = _worth(taught).sum() / _worth(taught[: model.records]).sum()
    needed = Z_WITH_MORE_DATA if growth >= MORE_DATA else Z_FOR_REFIT
    if comparison.z >= needed and comparison.saving >= SMALLEST_SAVING:
        return "refit"
    return "outgrown" if growth >= FAR_MORE_DATA and comparison.z > -Z_WITH_MORE_DATA else None


def _worth(results: Results) -> Floats:
    """The weights, scaled to the number of equal results that they are worth."""
    if not 0 < results.labels.sum() < len(results):
        return results.weights / float(results.weights.max())
    return as_evidence(results.weights, results.labels == 1)


def _foretell(results: Results, prior: Prior) -> Floats:
    """In rounds that double in length, so that few results go by before the first fit."""
    ends = [len(results) >> halvings for halvings in reversed(range(ROUNDS))]
    return np.concatenate(
        [
            fit_line(results.logits[:start], results.labels[:start], prior)[0](
                results.logits[start:end]
            )
            for start, end in zip([0, *ends], ends, strict=False)
        ]
    )
