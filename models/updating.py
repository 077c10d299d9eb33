"""Keep the model, give it a new intercept or slope, or refit it: the least that helps."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from riskward.config.model import MIN_PER_CLASS, TierSettings
from riskward.models.calibration import risk_of
from riskward.models.folds import fewest_people
from riskward.models.gate import (
    Comparison,
    can_compare,
    choose_correction,
    compare,
    fit_correction,
    refit_wins,
)
from riskward.models.recalibration import Line, Prior, logit_of, rescale
from riskward.models.regime import find_regime
from riskward.models.tiers import CEILINGS, choose_cuts
from riskward.models.trial import trial_scores
from riskward.records.model import TrainedModel
from riskward.records.monitoring import Change, Incumbent, Results, Suspicion
from riskward.records.scorecard import Cuts

OLD_TO_RECENT = 1 / 3
"""After a shift, how many records from before it a refit takes for each one since."""
FEWEST_RECORDS = 500
FEWEST_OF_A_CLASS = 5 * MIN_PER_CLASS
STABLE_CUTS = 0.01
"""The share of people that new cuts must move, beyond their own noise, to be taken."""


@dataclass(frozen=True)
class History:
    """Every result that may be used, with its record's features and the incumbent's logit."""

    results: Results
    features: pl.DataFrame
    persons: NDArray[np.int64]
    new_results: int
    """How many have come since the incumbent's terms were fitted."""
    records_a_day: float | None = None


@dataclass(frozen=True)
class Update:
    change: Change
    model: Incumbent
    """To put in service; with `keep`, the challenger that did no better."""
    trained: TrainedModel
    """The refit that was chosen, or else the challenger that was not."""
    trained_on: slice
    line: Line
    """What was done to the logits of the refit, or of the incumbent."""
    judged: Results
    """The results that decided, with the logits that the choice gave without having seen them."""
    why: str
    comparison: Comparison


def choose_update(
    history: History,
    model: Incumbent,
    suspicion: Suspicion | None,
    fit: Callable[[slice], TrainedModel],
    tiers: TierSettings,
) -> Update:
    """`fit` trains on a slice of the history."""
    results, total = history.results, len(history.results)
    regime = find_regime(results, model, suspicion)
    recent = regime.results
    correction = choose_correction(regime, model)
    # A suspicion that the results do not bear out is no reason to forget the past.
    shifted = regime.onset is not None and (
        regime.suspected_offset is None or correction.change != "keep"
    )
    onset = regime.onset if shifted else model.shift_onset

    held_back = min(max(history.new_results, 0), len(recent), total // 2) // 2
    split = total - held_back
    if not _can_teach(history, slice(split), MIN_PER_CLASS):
        split = total
    newest, older = results[split:], recent[: len(recent) - (total - split)]
    part = slice(_first_to_train_on(history, split, onset), split)
    challenger = fit(part)
    logits = trial_scores(challenger, history.features[split:])["logit"].to_numpy()
    logits = _level_since(onset, challenger, results[part])(logits)
    rival = fit_correction(older, correction.prior)(newest.logits)
    comparison = compare(newest, rival, logits)

    if can_compare(newest) and refit_wins(comparison, (split - part.start) / model.records):
        change: Change = "refit"
        part = slice(_first_to_train_on(history, total, onset), total)
        challenger = fit(part)
        line = _level_since(onset, challenger, results[part])
        base = Incumbent.of(challenger, int(results.days[-1]))
        why, judged = "refit", replace(newest, logits=logits)
    elif correction.change != "keep":
        change, line, base = correction.change, correction.line, model
        why = "settled" if correction.settles else change
        judged = replace(recent, logits=correction.foretold)
        comparison = compare(
            replace(recent, weights=np.ones(len(recent))), recent.logits, judged.logits
        )
    else:
        why = "no_better" if can_compare(newest) else "too_few"
        rejected = Incumbent.of(challenger, int(results.days[split - 1]), model.shift_onset)
        return Update("keep", rejected, challenger, part, Line(), newest, why, comparison)

    current = results[part] if onset is None else results.since(onset)
    updated = replace(
        base,
        scorecard=rescale(base.scorecard, line),
        learned_through=int(results.days[-1]),
        shift_onset=onset,
        shift_results=len(current) if onset is not None and correction.rough else 0,
    )
    latest, carry = (current, Line()) if change == "refit" else (recent, line)
    cuts = _cuts(updated, model.cuts, carry, history, latest, tiers)
    return Update(
        change, replace(updated, cuts=cuts), challenger, part, line, judged, why, comparison
    )


def _first_to_train_on(history: History, end: int, onset: int | None) -> int:
    """After a lasting shift recent records lead, with older ones only to make up the numbers."""
    if onset is None:
        return 0
    since = len(history.results[:end].since(onset))
    count = max(int(since * (1 + OLD_TO_RECENT)), FEWEST_RECORDS)
    while count < end and not _can_teach(history, slice(end - count, end), FEWEST_OF_A_CLASS):
        count *= 2
    return max(end - count, 0)


def _can_teach(history: History, part: slice, people: int) -> bool:
    labels = history.results.labels[part] == 1
    return fewest_people(labels, history.persons[part]) >= people


def _level_since(onset: int | None, trained: TrainedModel, results: Results) -> Line:
    """Sets the level by the records since the shift, which older ones would pull astray."""
    if onset is None:
        return Line()
    since = replace(results, logits=logit_of(trained.held_out_risks)).since(onset)
    return fit_correction(since, Prior(offset_doubt=0.5))


def _cuts(
    model: Incumbent,
    before: Cuts,
    line: Line,
    history: History,
    latest: Results,
    tiers: TierSettings,
) -> Cuts:
    """The policy's cuts on the latest records, unless cuts that move nobody come to the same.

    Those are the old cuts, when the update puts the risks back where they were, and the old cuts
    carried along the line, when the risks have really changed.
    """
    if not 0 < latest.labels.sum() < len(latest):
        return before
    risks = trial_scores(model, history.features.tail(len(latest)))["risk"].to_numpy()
    fresh = choose_cuts(risks, latest.labels == 1, latest.weights, tiers, history.records_a_day)
    carried = np.minimum(risk_of(line(logit_of(np.array(before)))), np.maximum(CEILINGS, before))

    def distance(cuts: Cuts) -> float:
        moved = np.digitize(risks, cuts) != np.digitize(risks, fresh)
        return float(np.average(moved, weights=latest.weights))

    nearest = min(before, Cuts(*carried.tolist()), key=distance)
    noise = np.linalg.norm(latest.weights) / latest.weights.sum()
    return nearest if distance(nearest) < STABLE_CUTS + 2 * noise else fresh
