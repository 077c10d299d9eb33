"""Find the pairs that an additive model's residuals call for, and fit their grids."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.learners.pairs.residuals import Residuals
from riskward.models.learners.pairs.screening import Pair, bar_for, screen
from riskward.models.scorecard.grid import Grid

MIN_PER_CLASS = 30
SCREENED, FITTED = 8_000, 25_000
"""Of each class, the most records that say whether there is any pair, and that grids are fit on."""
MAX_IN_DOUBT, DOUBT = 6, 3.0
"""So many pairs are weighed exactly, if the screen's two log Bayes factors are this far apart."""
MIN_GAIN = 1e-4
"""In held-out log loss. A pair that saves less is not worth explaining."""
ROUNDS = 2


class Pairs(NamedTuple):
    """Some grids, and the line through the additive model's logits that goes with them."""

    grids: tuple[Grid, ...] = ()
    slope: float = 1.0
    shift: float = 0.0


def find_pairs(
    sample: Sample,
    columns: list[int],
    logits_of: Callable[[Floats], Floats],
    settings: ModelSettings,
) -> Pairs:
    """Return the pairs of these columns that improve on a model, fitted on this sample."""
    # Records made up between neighbours would show patterns that no real ones have.
    is_wanted = settings.max_pairs and settings.imbalance != "smote"
    if not is_wanted or sample.width < 2 or np.bincount(sample.labels).min() < MIN_PER_CLASS:
        return Pairs()
    for most in (SCREENED, FITTED):
        part = sample.subsample(most)
        left = Residuals(part, logits_of(part.values), columns, settings.seed)
        candidates, bar = _candidates(left)
        if part is sample or not candidates:
            break
    for later in reversed(range(ROUNDS)):
        if not _keep_helpful(left, candidates, bar, settings.max_pairs):
            break
        left.refit()
        if later and len(left.kept) < settings.max_pairs:
            candidates, bar = _candidates(left)
    if not left.kept:
        return Pairs()
    left.refit()
    return Pairs(tuple(trial.grid for trial in left.kept.values()), left.slope, left.shift)


def _candidates(left: Residuals) -> tuple[list[Pair], float]:
    """Return the pairs worth a trial, the likeliest first, and the evidence that one needs."""
    if len(left.features) < 2:
        return [], np.inf
    evidence, hopeful = screen(left.features, left.places, left.slopes, left.noise)
    others = [pair for pair in evidence if pair not in left.kept]
    in_doubt = [pair for pair in others if hopeful[pair] > max(evidence[pair], 0) + DOUBT]
    for pair in sorted(in_doubt, key=lambda pair: -hopeful[pair])[:MAX_IN_DOUBT]:
        evidence[pair] = left.trial(pair).evidence
    bar = bar_for(np.array([evidence[pair] for pair in others]), len(left.kept))
    found = [pair for pair in others if evidence[pair] > bar]
    return sorted(found, key=lambda pair: -evidence[pair]), bar


def _keep_helpful(left: Residuals, candidates: list[Pair], bar: float, most: int) -> bool:
    """Keep each pair that helps on held-out people beside those before it. Tell if any did."""
    before = len(left.kept)
    for pair in candidates[: 2 * (most - before)]:
        if len(left.kept) == most:
            break
        trial = left.trial(pair)
        if trial.evidence > bar and left.held_out_gain(trial) > MIN_GAIN:
            left.kept[pair] = trial
            left.fit(trial)
    return len(left.kept) > before
