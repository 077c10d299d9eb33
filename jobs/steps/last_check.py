"""The last check before service: an update too large to be the disease waits for a person."""

from datetime import date, timedelta

from riskward.models.updating import plausibility
from riskward.types.alert import RECENT_DAYS, Alert
from riskward.types.alert_kinds import alert_for
from riskward.types.figures import Estimate
from riskward.warehouse.models.earlier import as_scored
from riskward.warehouse.models.store import ServingModel, read_model
from riskward.warehouse.monitoring.arrivals import sample_checkups
from riskward.warehouse.working import Warehouse

COMPARED_RECORDS = 2000


def check_update(
    warehouse: Warehouse,
    serving: ServingModel,
    model_id: int,
    newest_auc: Estimate | None,
    night: date,
    *,
    is_waiting: bool,
) -> Alert | None:
    """Return the alert that keeps a new model out of service, if it changes too much.

    It is compared with each model of the last three months that no person has ruled on since, so
    that a large change cannot come in by steps. `newest_auc` is its AUC on the newest results.
    """
    new = read_model(warehouse.database, warehouse.layout, model_id)
    assert new is not None
    checkups = sample_checkups(warehouse)[0]
    validated = Estimate(new.auc, new.auc_lower, new.auc_upper)
    auc = max(validated, newest_auc or validated, key=lambda each: each.lower)
    limit = plausibility.MAX_ODDS_RATIO_WHILE_WAITING if is_waiting else plausibility.MAX_ODDS_RATIO
    before: ServingModel | None = serving
    while before:
        is_recent = night - before.trained_on <= timedelta(RECENT_DAYS)
        checkups = as_scored(
            warehouse, checkups, before.scorecard.features | new.scorecard.features
        )
        features = checkups.features.tail(COMPARED_RECORDS)
        ratio = plausibility.odds_ratio(before, new, features) if len(features) else 1
        # Positives come back sooner, so a model of the first results is expected to run high.
        is_expected = before.is_provisional and is_recent and ratio < 1
        if (factor := max(ratio, 1 / ratio)) > limit and not is_expected:
            way = "higher" if ratio > 1 else "lower"
            return alert_for("odds_leap", new.outcome, model=model_id, factor=factor, way=way)
        if plausibility.is_leap(before.auc_upper, auc.lower):
            aucs = {"before": before.auc, "after": auc.value}
            return alert_for("auc_leap", new.outcome, model=model_id, **aucs)
        if before.replaced is None or not is_recent:
            break
        before = read_model(warehouse.database, warehouse.layout, before.replaced)
    return None
