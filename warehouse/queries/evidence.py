"""The evidence for an alert that names the day on which something changed."""

from datetime import date
from functools import reduce
from itertools import starmap

from riskward.types.alert import Alert
from riskward.types.alert_kinds import KINDS, kinds_raised_by
from riskward.types.evidence import Correction, Evidence, Measure, Stretch
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database

DAYS_BEFORE = 84
"""How many days with records are drawn before the change."""


def read_evidence(database: Database, layout: Layout, alert: Alert) -> Evidence | None:
    """Return the alert's evidence, or None if it is not of a dated change."""
    if not (KINDS[alert.kind].is_statistical and alert.outcome and alert.facts.get("since")):
        return None
    since = date.fromisoformat(alert.facts["since"])
    given = {"outcome": alert.outcome, "since": since, "days_before": DAYS_BEFORE}
    given |= {"branch": alert.branch, "branch_field": alert.branch and layout.branch}
    days = results = [Stretch(*row) for row in database.rows("report/result_days", **given)]
    measure: Measure = "positive"
    if alert.kind in kinds_raised_by("features"):
        field = layout.get(alert.subject or "")
        if field is None or field not in layout.features:
            return None
        measure = _measure(alert)
        rows = database.rows(
            "report/feature_days",
            field=field,
            measure=measure,
            level=alert.facts.get("level"),
            has_dates=bool(layout.settings.records.date),
            **given,
        )
        days = [Stretch(*row) for row in rows]
    is_corrected = alert.facts.get("remedy") == "made"
    corrections = database.rows("report/corrections", **given) if is_corrected else []
    after = [day for day in results if day.first >= since]
    total = reduce(Stretch.joined, after) if after else None
    return Evidence(since, measure, tuple(days), total, tuple(starmap(Correction, corrections)))


def corrected_outcomes(database: Database, layout: Layout, alert: Alert) -> list[str]:
    """Return the other outcomes that have been corrected since a feature's shift."""
    if alert.kind not in kinds_raised_by("features") or not alert.facts.get("since"):
        return []
    given = {"since": date.fromisoformat(alert.facts["since"]), "branch": alert.branch}
    return [
        name
        for name in layout.settings.outcomes
        if name != alert.outcome and database.rows("report/corrections", outcome=name, **given)
    ]


def _measure(alert: Alert) -> Measure:
    if alert.kind == "missingness":
        return "missing"
    if "level" in alert.facts:
        return "level"
    return "spread" if alert.facts.get("way") in ("more", "less") else "mean"
