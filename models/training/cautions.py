"""Reasons to doubt a model that passed its validation. The night and the study share them."""

from collections.abc import Container
from math import ceil

from riskward.models.metrics.sample_size import r_squared_at, records_needed
from riskward.types.alert import Alert
from riskward.types.scorecard import Scorecard

NEAR_PERFECT_AUC = 0.98
"""From here on, the features more likely define the outcome, or follow from it, than predict it."""
HIGH_AUC = 0.95
"""Checkups seldom predict this well. It is the AUC of normal scores with a KS of 0.75."""
MAX_MISSING_IMPORTANCE = 1 / 3
"""With more of its importance in which values are missing, a model largely repeats the doctors."""
MAX_NAMED = 3


def question_auc(auc: float, scorecard: Scorecard, outcome: str) -> list[Alert]:
    """Return an alert if the held-out AUC is too good to believe without a person's word."""
    facts = {"auc": auc, "features": [term.name for term in scorecard.terms[:MAX_NAMED]]}
    if auc >= NEAR_PERFECT_AUC:
        return [Alert("near_perfect", "action", "near_perfect", outcome, facts=facts)]
    if auc >= HIGH_AUC:
        return [Alert("near_perfect", "watch", "high_auc", outcome, facts=facts)]
    return []


def question_missingness(
    scorecard: Scorecard, outcome: str, history: Container[str] = ()
) -> list[Alert]:
    """Return an alert if the risks rest in large part on which values are missing.

    A feature of `history` is missing at every first checkup, which no doctor chose.
    """
    ordered = [t for t in scorecard.terms if not any(name in history for name in t.features)]
    share = sum(term.missing_importance for term in ordered)
    if share <= MAX_MISSING_IMPORTANCE:
        return []
    terms = sorted(ordered, key=lambda term: -term.missing_importance)[:MAX_NAMED]
    facts = {"share": share, "features": [t.name for t in terms if t.missing_importance]}
    return [Alert("tests_ordered", "watch", "tests_ordered", outcome, facts=facts)]


def question_sample_size(
    parameters: int, people: int, positives: int, auc: float, outcome: str | None = None
) -> list[Alert]:
    """Return an alert if there are fewer people than Riley's criteria ask for at this AUC."""
    if not (parameters and 0 < positives < people):
        return []
    prevalence = positives / people
    needed = records_needed(parameters, prevalence, r_squared_at(auc, prevalence))
    if people >= needed:
        return []
    facts = {
        "parameters": parameters,
        "people": people,
        "positives": positives,
        "needed": needed,
        "positives_needed": ceil(needed * prevalence),
    }
    cause = "sample_size" if outcome else "study_sample_size"
    return [Alert("sample_size", "watch", cause, outcome, facts=facts)]
