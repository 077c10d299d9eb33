"""One look at all three layers: the features, the prevalence and the risks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from riskward.config.monitoring import MonitoringSettings
from riskward.models.monitoring.alert_life import began_together
from riskward.models.monitoring.cusum import Chart
from riskward.models.monitoring.feature_alerts import Finding, suspect, watch_features
from riskward.models.monitoring.result_alerts import run_charts, watch_results
from riskward.models.monitoring.signals import Signal
from riskward.types.alert import Alert
from riskward.types.monitoring import Evidence, Incumbent, SuspectedOffset

FOUR_WEEKS = 28
MIN_AUDITED = 30


@dataclass(frozen=True)
class Watch:
    alerts: list[Alert]
    findings: list[Finding]
    charts: dict[str, Chart]
    suspicion: SuspectedOffset | None


def watch(
    outcome: str,
    evidence: Evidence,
    signals: list[Signal],
    model: Incumbent,
    standing: Collection[Alert],
    settings: MonitoringSettings,
) -> Watch:
    """`standing` are the alerts that have not cleared."""
    subjects = {alert.subject for alert in standing if alert.subject}
    kinds = {alert.kind for alert in standing if alert.outcome == outcome}
    findings = watch_features(evidence.checkups, signals, model, subjects)
    causes = [finding.cause for finding in findings]
    charts = run_charts(evidence.judged)
    alerts = [
        *(finding.alert for finding in findings),
        *watch_results(evidence.judged, charts, evidence.rates, causes, model, kinds),
        *_too_few(evidence, settings.min_results),
    ]
    named = [replace(alert, outcome=outcome) for alert in alerts]
    return Watch(named, findings, charts, suspect(findings, model))


def one_for_all_outcomes(alerts: Sequence[Alert]) -> list[Alert]:
    """A change in a feature is one cause, told for the outcome that it matters most to.

    A column that is absent says all that its being missing more often would.
    """
    absent = any(alert.cause == "column_absent" for alert in alerts)
    told: list[Alert] = []
    for alert in sorted(alerts, key=lambda a: (a.severity, -float(a.facts.get("moved", 0)))):
        is_absence = alert.cause == "missing_more" and float(alert.facts["found"]) > 0.9
        is_told = any(
            (other.kind, other.subject) == (alert.kind, alert.subject)
            or (other.outcome != alert.outcome and began_together(other, alert))
            for other in told
        )
        if not (is_told or (absent and is_absence)):
            told.append(alert)
    return told


def _too_few(evidence: Evidence, needed: int) -> list[Alert]:
    """Silence means that all is well only if there was enough to tell otherwise."""
    judged, supply = evidence.judged, evidence.supply
    if not supply.awaited:
        return []
    settled = len(judged.since(int(judged.days[-1]) - FOUR_WEEKS + 1)) if len(judged) else 0
    if supply.arrived < needed:
        cause, count = "too_few_to_judge", supply.arrived
    elif settled < needed:
        cause, count = "too_few_complete", settled
    elif supply.audited is not None and supply.audited < MIN_AUDITED:
        cause, count, needed = "too_few_audited", supply.audited, MIN_AUDITED
    else:
        return []
    return [Alert("too_few_results", "watch", cause, facts={"results": count, "needed": needed})]
