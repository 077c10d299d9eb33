"""Keep the model, give it a new intercept or slope, or refit it: the least that helps."""

from dataclasses import dataclass, replace

import numpy as np

from riskward.config.model import TierSettings
from riskward.models.metrics.logistic import expit, logit
from riskward.models.training.recalibration import Recalibration
from riskward.models.training.tiers import CEILINGS, choose_cuts
from riskward.models.updating.challenger import Fit, History, best_challenger, intercept_since
from riskward.models.updating.gate import (
    Comparison,
    can_compare,
    case_for_refit,
    choose_correction,
    compare,
    fit_correction,
)
from riskward.models.updating.regime import find_regime
from riskward.types.model import TrainedModel
from riskward.types.monitoring import Change, Incumbent, Results, SuspectedOffset
from riskward.types.scorecard import Cuts

ALWAYS_FITTED = 20_000
MIN_GROWTH = 0.1
"""On a larger site, how much the results since its last shift must grow between challengers."""
STABLE_CUTS = 0.01
"""The share of people that new cuts must move, beyond their own noise, to be taken."""


@dataclass(frozen=True)
class Update:
    """The change that was chosen, with the model that it gives and the evidence for it."""

    change: Change
    model: Incumbent
    """The model to put in service, or with `keep`, the challenger that did no better."""
    trained: TrainedModel
    """The refit that was chosen, or else the challenger that was not."""
    trained_on: slice
    line: Recalibration
    """What was done to the logits of the refit, or of the incumbent."""
    judged: Results
    """The results that decided, with the logits that the choice gave without having seen them."""
    why: str
    comparison: Comparison
    reading_shifted: int | None = None
    """The day from which a feature reads differently, if that is what it corrects for."""


def is_worth_a_fit(
    history: History, model: Incumbent, suspected: SuspectedOffset | None, since_last_fit: int
) -> bool:
    """Tell whether to fit a challenger. On a large site one more night seldom changes it."""
    results = history.results
    alike = results if model.shift_onset is None else results.since(model.shift_onset)
    if len(results) <= ALWAYS_FITTED or since_last_fit >= MIN_GROWTH * len(alike):
        return True
    regime = find_regime(results, model, suspected)
    has_shifted = regime.onset is not None and regime.suspected_offset is None
    return has_shifted or choose_correction(regime, model).change != "keep"


def choose_update(
    history: History,
    model: Incumbent,
    suspected: SuspectedOffset | None,
    fit: Fit,
    tiers: TierSettings,
) -> Update:
    """Choose a refit if it wins on the newest results, or else a correction, or else no change."""
    results, total = history.results, len(history.results)
    regime = find_regime(results, model, suspected)
    recent, correction = regime.results, choose_correction(regime, model)
    # A suspicion that the results do not bear out is no reason to forget the past.
    borne_out = regime.suspected_offset is None or correction.change != "keep"
    onset = regime.onset if regime.onset is not None and borne_out else model.shift_onset

    test_size = min(max(history.new_results, 0), len(recent), total // 2) // 2
    if not history.can_train(slice(total - test_size)):
        test_size = 0
    split = total - test_size
    newest = results[split:]
    rival = fit_correction(recent[: len(recent) - test_size], correction.prior)(newest.logits)
    trained, part, logits, comparison = best_challenger(history, split, onset, rival, fit)

    why: str | None = case_for_refit(comparison, results[part.start :], model)
    if why and can_compare(newest):
        change: Change = "refit"
        part = history.recent_part(total, onset if part.start else None)
        trained = fit(part)
        base, line = Incumbent.of(trained, 0), intercept_since(onset, trained, results[part])
        judged, carry = replace(newest, logits=logits), Recalibration()
        latest = results if onset is None else results.since(onset)
    elif correction.change != "keep":
        change, base, line, carry = correction.change, model, correction.line, correction.line
        why = "settled" if correction.settles else change
        judged, latest = replace(recent, logits=correction.prequential_logits), recent
        unweighted = replace(recent, weights=np.ones(len(recent)))
        comparison = compare(unweighted, recent.logits, judged.logits)
    else:
        why = "no_better" if can_compare(newest) else "too_few"
        rejected = Incumbent.of(trained, int(results.days[split - 1]), model.shift_onset)
        return Update("keep", rejected, trained, part, Recalibration(), newest, why, comparison)

    updated = replace(
        base,
        scorecard=base.scorecard.rescaled(line.intercept, line.slope),
        learned_through=int(results.days[-1]),
        shift_onset=onset,
        shift_results=len(results.since(onset)) if onset is not None and correction.rough else 0,
    )
    updated = replace(updated, cuts=_cuts(updated, model.cuts, carry, history, latest, tiers))
    shifted = onset if regime.suspected_offset is not None and borne_out else None
    return Update(change, updated, trained, part, line, judged, why, comparison, shifted)


def _cuts(
    model: Incumbent,
    before: Cuts,
    line: Recalibration,
    history: History,
    latest: Results,
    tiers: TierSettings,
) -> Cuts:
    """Return the policy's cuts on the latest records, unless cuts that move nobody are as good.

    Those are the old cuts, when the update puts the risks back where they were, and the old cuts
    carried along the line, when the risks have really changed.
    """
    if not 0 < latest.labels.sum() < len(latest):
        return before
    risks = history.predict(model, slice(-len(latest), None))["risk"].to_numpy()
    weights, untested = latest.weights, None
    if history.untested and len((others := history.untested.since(int(latest.days[0]))).days):
        untested = history.predict(model, others)["risk"].to_numpy(), others.weight
    fresh = choose_cuts(
        risks, latest.labels == 1, weights, tiers, history.records_a_day, untested=untested
    )
    if untested:
        risks = np.concatenate([risks, untested[0]])
        weights = np.concatenate([weights, np.full(len(untested[0]), untested[1])])
    carried = np.minimum(expit(line(logit(np.array(before)))), np.maximum(CEILINGS, before))

    def distance(cuts: Cuts) -> float:
        moved = np.digitize(risks, cuts) != np.digitize(risks, fresh)
        return float(np.average(moved, weights=weights))

    nearest = min(before, Cuts(*carried.tolist()), key=distance)
    noise = np.linalg.norm(latest.weights) / latest.weights.sum()
    return nearest if distance(nearest) < STABLE_CUTS + 2 * noise else fresh
