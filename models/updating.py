"""Keep the model, give it a new intercept or slope, or refit it: the least that helps."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from riskward.config.model import MIN_PER_CLASS, TierSettings
from riskward.models.gate import (
    Comparison,
    can_compare,
    choose_correction,
    compare,
    fit_correction,
    refit_wins,
)
from riskward.models.recalibration import Line, Prior, rescale
from riskward.models.regime import find_regime
from riskward.models.tiers import choose_cuts
from riskward.models.trial import trial_scores
from riskward.records.model import TrainedModel
from riskward.records.monitoring import Change, Incumbent, Results, Suspicion
from riskward.records.scorecard import Cuts

OLD_TO_RECENT = 1 / 3
"""After a shift, how many records from before it a refit takes for each one since."""
FEWEST_RECORDS = 500
FEWEST_OF_A_CLASS = 5 * MIN_PER_CLASS
STABLE_CUTS = 0.02
"""The cuts stay where they are if new ones would move a smaller share of people than this."""


@dataclass(frozen=True)
class History:
    """Every result that may be used, with its record's features and the incumbent's logit."""

    results: Results
    features: pl.DataFrame
    records_a_day: float | None = None


@dataclass(frozen=True)
class Update:
    change: Change
    model: Incumbent
    """To put in service; with `keep`, the one that is."""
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

    held_back = min(max(total - model.results_seen, 0), len(recent), total // 2) // 2
    split = total - held_back
    if not _has_both_classes(results[:split], MIN_PER_CLASS):
        split = total
    newest, older = results[split:], recent[: len(recent) - (total - split)]
    part = slice(_first_to_train_on(results[:split], onset), split)
    challenger = fit(part)
    logits = trial_scores(challenger, history.features[split:])["logit"].to_numpy()
    logits = _level_since(onset, challenger, results[part])(logits)
    rival = fit_correction(older, correction.prior)(newest.logits)
    comparison = compare(newest, rival, logits)

    if can_compare(newest) and refit_wins(comparison, (split - part.start) / model.records):
        change: Change = "refit"
        part = slice(_first_to_train_on(results, onset), total)
        challenger = fit(part)
        line = _level_since(onset, challenger, results[part])
        base = replace(
            model,
            scorecard=challenger.scorecard,
            bounds=challenger.bounds,
            auc=challenger.validation.auc,
            records=total - part.start,
            results_seen=total,
        )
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
        return Update("keep", model, challenger, part, Line(), newest, why, comparison)

    current = results[part] if onset is None else results.since(onset)
    updated = replace(
        base,
        scorecard=rescale(base.scorecard, line),
        learned_through=int(results.days[-1]),
        shift_onset=onset,
        shift_results=len(current) if onset is not None and correction.rough else 0,
    )
    cuts = _cuts(updated, history, current if change == "refit" else recent, tiers)
    return Update(
        change, replace(updated, cuts=cuts), challenger, part, line, judged, why, comparison
    )


def _first_to_train_on(results: Results, onset: int | None) -> int:
    """After a lasting shift recent records lead, with older ones only to make up the numbers."""
    if onset is None:
        return 0
    count = max(int(len(results.since(onset)) * (1 + OLD_TO_RECENT)), FEWEST_RECORDS)
    while count < len(results) and not _has_both_classes(results[-count:], FEWEST_OF_A_CLASS):
        count *= 2
    return max(len(results) - count, 0)


def _has_both_classes(results: Results, each: int) -> bool:
    return bool(each <= results.labels.sum() <= len(results) - each)


def _level_since(onset: int | None, trained: TrainedModel, results: Results) -> Line:
    """Sets the level by the records since the shift, which older ones would pull astray."""
    if onset is None:
        return Line()
    risks = trained.held_out_risks.clip(1e-12, 1 - 1e-12)
    since = replace(results, logits=np.log(risks / (1 - risks))).since(onset)
    return fit_correction(since, Prior(offset_doubt=0.5))


def _cuts(model: Incumbent, history: History, latest: Results, tiers: TierSettings) -> Cuts:
    """The policy's cuts on the latest records, unless the model's own come to the same."""
    if not _has_both_classes(latest, 1):
        return model.cuts
    risks = trial_scores(model, history.features.tail(len(latest)))["risk"].to_numpy()
    cuts = choose_cuts(risks, latest.labels == 1, latest.weights, tiers, history.records_a_day)
    moved = np.digitize(risks, cuts) != np.digitize(risks, model.cuts)
    return model.cuts if np.average(moved, weights=latest.weights) < STABLE_CUTS else cuts
