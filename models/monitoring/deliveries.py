"""What is plainly wrong with the files as they arrive. One row is enough to tell."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from riskward.types.alert import Alert, Severity
from riskward.types.monitoring import Incumbent, LatestBatch

IMPORTANCE_FOR_ACTION = 0.05
UNKNOWN_SHARE = 0.05
"""Of a night's records. Rarer levels are in `unseen_levels` alone."""
SHORTEST_SILENCE = 4
SILENCE_WITHOUT_HABIT = 45
"""Days, for a site with too few loads to say how often they come."""


def watch_batch(batch: LatestBatch, model: Incumbent, outcome: str) -> list[Alert]:
    """Return alerts for the model's columns that are absent, and for levels that it lacks."""
    importance = model.scorecard.importances
    alerts = [
        Alert("feature_shift", "watch", "unknown_level", outcome, feature, {"records": count})
        for feature, count in batch.unknown.items()
        if count >= UNKNOWN_SHARE * batch.records
    ]
    if absent := sorted(batch.absent, key=lambda feature: -importance[feature]):
        lost = sum(importance[feature] for feature in absent)
        facts = {"columns": absent, "count": len(absent), "importance": lost}
        severity: Severity = "action" if lost >= IMPORTANCE_FOR_ACTION else "watch"
        alerts.append(Alert("missingness", severity, "column_absent", outcome, absent[0], facts))
    return alerts


def watch_silence(load_nights: Sequence[date], night: date) -> list[Alert]:
    """Return an alert once nothing has come for twice the longest gap. Nights are newest first."""
    gaps = [(later - earlier).days for later, earlier in pairwise(load_nights)]
    usual = 2 * max(gaps, default=0)
    limit = max(usual, SHORTEST_SILENCE if len(gaps) >= 2 else SILENCE_WITHOUT_HABIT)
    silence = (night - load_nights[0]).days if load_nights else 0
    if silence <= limit:
        return []
    severity: Severity = "action" if silence > 2 * limit else "watch"
    return [Alert("no_data", severity, "no_data", facts={"since": load_nights[0].isoformat()})]
