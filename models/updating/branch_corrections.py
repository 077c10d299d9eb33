"""Which shifted readings the results bear out, and the model that allows for them.

A correction is a constant in the branch's term, so no other branch's risk moves. Its size comes
from the readings, and the results need only confirm it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from riskward.models.data.sample import Floats
from riskward.models.metrics.logistic import log_losses
from riskward.models.monitoring.branch_readings import measure, undone_sample
from riskward.models.scorecard.scoring import predict
from riskward.models.training.recalibration import Prior, fit_line
from riskward.models.updating.gate import MARGIN_AFTER_SHIFT, MIN_CHANGE
from riskward.types.alert import SAME_CAUSE_DAYS
from riskward.types.branches import Branches, BranchShift
from riskward.types.monitoring import Incumbent, Results
from riskward.types.scorecard import Scorecard
from riskward.types.terms.category import CategoryTerm

YEAR = 365
LATEST_RECORDS = 1000
"""A branch's, over which a shift's effect on the logits is averaged."""


def revise(
    standing: Sequence[BranchShift],
    suspected: Sequence[BranchShift],
    branches: Branches,
    model: Incumbent,
    results: Results,
    names: pl.Series,
) -> list[BranchShift]:
    """Return the shifts to allow for from now on.

    `model` allows for none, and `results` have its logits for the readings as they came. `names`
    has each result's branch.
    """
    new = [shift for shift in suspected if not any(_is_same(shift, each) for each in standing)]
    shifts = with_effects(measure([*standing, *new], branches), branches, model)

    def is_borne_out(shift: BranchShift) -> bool:
        evidence = _evidence(shift, shifts, results, names)
        earlier = [each for each in standing if each[:2] == shift[:2] and each.onset < shift.onset]
        # A laboratory that has put its analyser right should not wait for results again.
        is_repair = sum(each.logit_change for each in earlier) * shift.logit_change < 0
        if is_repair or any(_is_same(shift, each) for each in standing):
            return evidence > -MARGIN_AFTER_SHIFT
        return evidence >= MARGIN_AFTER_SHIFT

    return with_effects([shift for shift in shifts if is_borne_out(shift)], branches, model)


def differ(one: Sequence[BranchShift], other: Sequence[BranchShift]) -> bool:
    """Tell whether two lists of corrections are far enough apart to be worth a new model."""
    before, after = ({each[:3]: each.logit_change for each in shifts} for shifts in (one, other))
    return before.keys() != after.keys() or any(
        abs(before[key] - after[key]) >= MIN_CHANGE / 2 for key in before
    )


def with_effects(
    shifts: Sequence[BranchShift], branches: Branches, model: Incumbent
) -> list[BranchShift]:
    """Return the shifts, each with what undoing it adds to this model's logits."""
    sized: dict[BranchShift, float] = {}
    for branch in {shift.branch for shift in shifts}:
        own = [shift for shift in shifts if shift.branch == branch]
        since = branches.checkups.days >= max(shift.onset for shift in own)
        rows = np.flatnonzero(branches.among(branch) & since)[-LATEST_RECORDS:]
        if not len(rows):  # The branch has closed.
            continue
        means = [
            predict(model, undone_sample(branches[rows], own[:count]).checkups.features)["logit"]
            .to_numpy()
            .mean()
            for count in range(len(own) + 1)
        ]
        sized |= dict(zip(own, np.diff(means).tolist(), strict=True))
    return [shift._replace(logit_change=sized[shift]) for shift in shifts if shift in sized]


def corrected(scorecard: Scorecard, shifts: Sequence[BranchShift], branches: Branches) -> Scorecard:
    """Return the scorecard with the corrections in the branch's term, which it may gain."""
    if not (shifts and branches.feature):
        return scorecard
    largest = max(branches.shares, key=branches.shares.__getitem__)
    term = CategoryTerm(branches.feature, dict.fromkeys(branches.shares, 0.0), 0.0, largest, 0.0)
    own = (each for each in scorecard.terms if isinstance(each, CategoryTerm))
    term = next((each for each in own if each.feature == branches.feature), term)
    levels = dict(term.levels)
    for shift in shifts:
        levels[shift.branch] = levels.get(shift.branch, term.missing) + shift.logit_change
    terms = scorecard.terms if term in scorecard.terms else (*scorecard.terms, term)
    new = replace(term, levels=levels)
    return replace(scorecard, terms=tuple(new if each is term else each for each in terms))


def _is_same(one: BranchShift, other: BranchShift) -> bool:
    return one[:2] == other[:2] and abs(one.onset - other.onset) <= SAME_CAUSE_DAYS


def _evidence(
    shift: BranchShift, shifts: Sequence[BranchShift], results: Results, names: pl.Series
) -> float:
    """Return the log likelihood ratio for correcting what began in this branch on this day.

    The other branches since, and this one before, say how far off the risks would be anyway.
    """

    def added(some: Sequence[BranchShift]) -> Floats:
        total = np.zeros(len(results))
        for each in some:
            is_own = names.eq_missing(each.branch).to_numpy()
            total += each.logit_change * (is_own & (results.days >= each.onset))
        return total

    def level(rows: np.ndarray, base: float, prior_sd: float) -> float:
        return fit_line(logits[rows], results.labels[rows], Prior(base, prior_sd))[0].intercept

    logits, own = results.logits + added(shifts), names.eq_missing(shift.branch).to_numpy()
    age = results.days - shift.onset
    # The latest year, since a correction grows as the shifted readings become people's history.
    before, since = (age >= -YEAR) & (age < 0), (age >= 0) & (age > age.max() - YEAR)
    usual = level(~own & before, 0, 0.5)
    logits = logits + level(~own & since, 0, 0.5) + level(own & before, usual, 0.1) - usual
    together = [each for each in shifts if (each.branch, each.onset) == (shift.branch, shift.onset)]
    saved = log_losses(logits - added(together), results.labels) - log_losses(
        logits, results.labels
    )
    return float(saved[own & since].sum())
