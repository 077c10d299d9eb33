"""One look at all three layers: the features, the prevalence and the risks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from riskward.config.monitoring import MonitoringSettings
from riskward.models.monitoring.alert_life import began_together
from riskward.models.monitoring.branch_alerts import watch_branches
from riskward.models.monitoring.feature_alerts import (
    earliest_onset,
    suspected_offset,
    tell_of_shifts,
)
from riskward.models.monitoring.feature_shifts import FeatureShifts, alerted_topics
from riskward.models.monitoring.result_alerts import run_charts, watch_results
from riskward.types.alert import Alert
from riskward.types.alert_kinds import alert_for
from riskward.types.branches import Branches, BranchShift
from riskward.types.monitoring import (
    Checkups,
    Incumbent,
    Results,
    ResultSupply,
    SuspectedOffset,
    to_date,
)

FOUR_WEEKS = 28
MIN_AUDITED = 30
CHART_ROWS = {"chart": pl.String, "day": pl.Date, "value": pl.Float64, "alarm_limit": pl.Float64}


class Observations(NamedTuple):
    """All that a night knows about one outcome."""

    checkups: Checkups
    shifts: FeatureShifts
    judged: Results
    """The latest year's, from days whose results are all in or overdue."""
    rates: pl.DataFrame
    """For each such day, and its period, the sums `weight`, `squares` (of weights) and `cases`."""
    supply: ResultSupply
    branches: Branches | None = None
    corrections: Sequence[BranchShift] = ()
    """The shifts in single branches that the model allows for."""


class Detections(NamedTuple):
    """What the detectors found. The frames are the rows that the views show."""

    alerts: list[Alert]
    charts: pl.DataFrame
    shifts: pl.DataFrame
    suspicion: SuspectedOffset | None
    in_branches: list[BranchShift]


def watch(
    outcome: str,
    observed: Observations,
    model: Incumbent,
    standing: Collection[Alert],
    settings: MonitoringSettings,
) -> Detections:
    """Run every detector for one outcome. `standing` are the alerts that have not cleared."""
    checkups, kinds = observed.checkups, {each.kind for each in standing if each.outcome == outcome}
    found = observed.shifts.since(earliest_onset(checkups, model))
    local = watch_branches(observed.branches, found, model, observed.corrections, standing)
    alerted = alerted_topics(standing)
    on_features, site_wide = tell_of_shifts(found.site_wide, checkups, model, alerted)
    groups = [*site_wide, *local.groups]
    charts = run_charts(observed.judged)
    alerts = [
        *on_features,
        *local.alerts,
        *watch_results(observed.judged, charts, observed.rates, groups, model, kinds),
        *_too_few(observed.judged, observed.supply, settings.min_results),
    ]
    points = [
        (name, to_date(day), value, chart.limit)
        for name, chart in charts.items()
        for day, value in zip(chart.days, chart.values, strict=True)
    ]
    shifts = [(each.feature, to_date(each.step.onset)) for group in groups for each in group.shifts]
    return Detections(
        [replace(alert, outcome=outcome) for alert in alerts],
        pl.DataFrame(points, CHART_ROWS, orient="row"),
        pl.DataFrame(shifts, {"feature": pl.String, "onset": pl.Date}, orient="row"),
        suspected_offset(site_wide, model),
        local.suspected,
    )


def one_for_all_outcomes(alerts: Sequence[Alert]) -> list[Alert]:
    """Keep one alert for each change in a feature, under the outcome that it matters most to.

    A column that is absent says all that its being missing more often would.
    """
    absent = any(alert.cause == "column_absent" for alert in alerts)
    told: list[Alert] = []
    for alert in sorted(alerts, key=lambda a: (a.severity, -float(a.facts.get("moved", 0)))):
        is_absence = alert.cause == "missing_more" and float(alert.facts["found"]) > 0.9
        is_told = any(
            (other.kind, other.subject, other.branch) == (alert.kind, alert.subject, alert.branch)
            or (other.outcome != alert.outcome and began_together(other, alert))
            for other in told
        )
        if not (is_told or (absent and is_absence)):
            told.append(alert)
    return told


def _too_few(judged: Results, supply: ResultSupply, needed: int) -> list[Alert]:
    """Return an alert if the results are too few for silence to mean that all is well."""
    if not supply.awaited:
        return []
    settled = len(judged.since(int(judged.days[-1]) - FOUR_WEEKS + 1)) if len(judged) else 0
    facts = {}
    if supply.arrived < needed and supply.began_on:
        cause, count, facts = "too_few_so_far", supply.arrived, {"began": str(supply.began_on)}
    elif supply.arrived < needed:
        cause, count = "too_few_to_judge", supply.arrived
    elif settled < needed:
        cause, count = "too_few_complete", settled
    elif supply.audited is not None and supply.audited < MIN_AUDITED:
        cause, count, needed = "too_few_audited", supply.audited, MIN_AUDITED
    else:
        return []
    return [alert_for(cause, severity="watch", results=count, needed=needed, **facts)]
