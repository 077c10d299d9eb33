"""Bring the monitoring views up to date, and raise or clear the alerts."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date

import polars as pl

from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.features import Features
from riskward.jobs.steps.model_checks import KINDS, question_model
from riskward.models.monitoring.deliveries import watch_batch, watch_silence
from riskward.models.monitoring.judging import judge
from riskward.models.monitoring.untested import estimate_untested
from riskward.models.monitoring.verification import verification_weights
from riskward.models.monitoring.watch import Watch, one_for_all_outcomes, watch
from riskward.types.alert import Alert
from riskward.types.monitoring import Evidence, Results, to_date
from riskward.warehouse.models.store import model_in_service
from riskward.warehouse.monitoring import arrivals
from riskward.warehouse.monitoring.alerts import read_episodes
from riskward.warehouse.monitoring.summaries import Summaries

ON_FEATURES = ("feature_shift", "missingness")
ON_RESULTS = ("calibration", "prevalence", "discrimination", "too_few_results", *KINDS)


def monitor(site: OpenSite, night: date) -> None:
    """Costs little when nothing has changed, so it may be called after any change."""
    warehouse = site.warehouse
    with ThreadPoolExecutor(1) as beside, warehouse.transaction():
        features = Features(warehouse, beside)
        episodes = read_episodes(warehouse.database, None, ON_FEATURES + ON_RESULTS, date.max)
        standing = [episode.alert for episode in episodes]
        on_features: list[Alert] = []
        for outcome in site.outcomes:
            alerts = _monitor_outcome(site, outcome, features, standing, night)
            if alerts is None:
                alerts = [alert for alert in standing if alert.outcome == outcome]
            on_features += [alert for alert in alerts if alert.kind in ON_FEATURES]
        if features.are_read:
            keep_alerts(site, night, None, ON_FEATURES, one_for_all_outcomes(on_features))
        silence = watch_silence(arrivals.load_nights(warehouse), night)
        keep_alerts(site, night, None, ["no_data"], silence)


def _monitor_outcome(
    site: OpenSite, outcome: str, features: Features, standing: list[Alert], night: date
) -> list[Alert] | None:
    """Its alerts, or None if nothing has changed since the last look."""
    model = model_in_service(site.warehouse, outcome)
    summaries = Summaries(site.warehouse, outcome, model.model_id if model else None)
    if not any(summaries.changes):
        return None
    features.start()
    weights = verification_weights(summaries.strata())
    summaries.summarise(weights, estimate_untested(summaries.untested(), weights))
    judged = summaries.judged()
    _save_quality(summaries, judged)
    checkups, feature_signals = features.result
    if model is None:
        summaries.finish(None)
        return []
    results = Results.of(judged.filter("is_watched"))
    evidence = Evidence(checkups, results, summaries.rates(), summaries.supply())
    found = watch(outcome, evidence, feature_signals, model, standing, site.settings.monitoring)
    _save_watch(summaries, found)
    alerts = [*found.alerts, *question_model(site, model)]
    keep_alerts(site, night, outcome, ON_RESULTS, [a for a in alerts if a.kind in ON_RESULTS])
    return alerts + watch_batch(arrivals.latest_batch(site.warehouse, model), model, outcome)


def _save_quality(summaries: Summaries, judged: pl.DataFrame) -> None:
    changed = judged.filter(pl.col("period").is_in(summaries.changes.periods))
    parts = {period: part for (period,), part in changed.group_by("period")}
    parts[None] = judged.filter("is_recent")
    figures = {period: judge(Results.of(part)) for period, part in parts.items() if len(part)}
    summaries.save_quality("results", figures)
    if summaries.needs_stand_in():
        held_out = Results.of(summaries.tally_held_out(estimate_untested(summaries.held_out())))
        summaries.save_quality("cross-validation", {None: judge(held_out)} if len(held_out) else {})


def _save_watch(summaries: Summaries, found: Watch) -> None:
    charts = [
        (name, to_date(day), value, chart.limit)
        for name, chart in found.charts.items()
        for day, value in zip(chart.days, chart.values, strict=True)
    ]
    shifts = [
        (shift.feature, to_date(shift.step.onset))
        for finding in found.findings
        for shift in finding.cause.shifts
    ]
    columns = {"chart": pl.String, "day": pl.Date, "value": pl.Float64, "alarm_limit": pl.Float64}
    summaries.save_watch(
        pl.DataFrame(charts, columns, orient="row"),
        pl.DataFrame(shifts, {"feature": pl.String, "onset": pl.Date}, orient="row"),
    )
    summaries.finish(found.suspicion)
