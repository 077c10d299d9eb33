"""What the results say: are the risks right, do they still rank, and has the prevalence moved?

A changed analyser and a changed prevalence can cancel in observed/expected, so the prevalence is
watched by itself too. Whatever a shift in the features explains is left to that shift's alert.
"""

from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from riskward.models.metrics.logistic import expit
from riskward.models.monitoring.cusum import Cusum, run_chart
from riskward.models.monitoring.evaluation import auc
from riskward.models.monitoring.prevalence import PrevalenceShift, find_prevalence_shift
from riskward.models.monitoring.shift_groups import ShiftGroup
from riskward.models.training.recalibration import Prior, fit_line
from riskward.types.alert import RECENT_DAYS, Alert
from riskward.types.alert_kinds import alert_for
from riskward.types.monitoring import Incumbent, Results, to_date

# Each chart: the odds ratio and the slope that it looks for, and its false alarms a year. A chart
# climbs only when the truth is past halfway to what it looks for, which is its effect size.
CHARTS = {
    "higher": (2.0, 1.0, 0.02),
    "lower": (1 / 2, 1.0, 0.02),
    "somewhat higher": (1.5, 1.0, 0.05),
    "somewhat lower": (1 / 1.5, 1.0, 0.05),
    "flatter": (1.0, 0.5, 0.02),
}
ODDS_FOR_ACTION = 1.5
SLOPE_FOR_WATCH = 0.75
SLOPE_FOR_ACTION = 0.55


def run_charts(judged: Results) -> dict[str, Cusum]:
    """Run each of `CHARTS` over the results."""
    if not len(judged):
        return {}
    charts = {}
    risks = expit(judged.logits)
    for name, (odds, slope, false_alarms) in CHARTS.items():
        rivals = judged.logits + np.log(odds)
        if slope != 1:  # At the same mean risk, so that the level is left to the other charts.
            rivals = slope * judged.logits + (1 - slope) * judged.logits.mean()
            rivals = fit_line(rivals, risks, Prior())[0](rivals)
        charts[name] = run_chart(judged.days, judged.logits, rivals, judged.labels, false_alarms)
    return charts


def watch_results(
    judged: Results,
    charts: Mapping[str, Cusum],
    rates: pl.DataFrame,
    groups: Collection[ShiftGroup],
    model: Incumbent,
    open_kinds: Collection[str],
) -> list[Alert]:
    """Return at most one alert on the level of risk, and one on the ranking."""
    is_standing = "prevalence" in open_kinds or "calibration" in open_kinds
    shift = find_prevalence_shift(rates, standing=is_standing)
    harmful = [group for group in groups if group.is_harmful]
    ranking = _discrimination(judged, charts.get("flatter"), harmful, model)
    level = _calibration(judged, charts, shift, groups, model)
    if level is None and shift is not None:
        level = _prevalence(shift, sum(group.logit_effect for group in groups), model)
    if ranking and level and level.severity == "watch":
        level = None
    return [alert for alert in (level, ranking) if alert]


def _calibration(
    judged: Results,
    charts: Mapping[str, Cusum],
    shift: PrevalenceShift | None,
    groups: Collection[ShiftGroup],
    model: Incumbent,
) -> Alert | None:
    alarms = [(name, chart.onset) for name, chart in charts.items() if name != "flatter"]
    name, onset = next((alarm for alarm in alarms if alarm[1] is not None), ("", None))
    if onset is None:
        return None
    since = judged.since(onset)
    line, (error, _) = fit_line(since.logits, since.labels, Prior())
    offset, higher = line.intercept, name.endswith("higher")
    confirmed = shift is not None and (shift.log_odds > 0) == higher
    effect = sum(group.logit_effect for group in groups if group.onset <= since.days[-1])
    if not confirmed and effect * offset < 0 and abs(offset) < 1.5 * abs(effect) + 2.5 * error:
        return None
    large = not name.startswith("somewhat") or (shift and confirmed and _is_large(shift))
    return alert_for(
        "risks_too_low" if higher else "risks_too_high",
        severity="action" if large else "watch",
        **_timing(onset, model),
        trend="moved" if shift and confirmed else "none",
        usual=shift.expected if shift else 0.0,
        results=len(since),
        positives=int(since.labels.sum()),
        found=float(since.labels.mean()),
        expected=float(expit(since.logits).mean()),
    )


def _prevalence(shift: PrevalenceShift, logit_effect: float, model: Incumbent) -> Alert:
    """Return the alert for a new prevalence. It is an action only if shifted readings mask it."""
    facts = _timing(shift.onset, model) | {"found": shift.found, "expected": shift.expected}
    if _is_large(shift) and logit_effect / shift.log_odds >= 1 / 4:
        return alert_for("prevalence_masked", severity="action", **facts)
    return alert_for("prevalence_moved", severity="watch", **facts)


def _discrimination(
    judged: Results, chart: Cusum | None, harmful: Collection[ShiftGroup], model: Incumbent
) -> Alert | None:
    if chart is None or chart.onset is None:
        return None
    since = judged.since(chart.onset)
    slope = fit_line(since.logits, since.labels, Prior(slope_sd=1))[0].slope
    explained = any(abs(group.onset - chart.onset) <= RECENT_DAYS for group in harmful)
    limit = SLOPE_FOR_ACTION if explained else SLOPE_FOR_WATCH
    if slope > limit or not 0 < since.labels.mean() < 1:
        return None
    severity = "action" if slope <= SLOPE_FOR_ACTION else "watch"
    facts = {"auc": auc(since)[0], "validated_auc": model.auc, "slope": slope}
    return alert_for("ranking_weaker", severity=severity, **_timing(chart.onset, model), **facts)


def _is_large(shift: PrevalenceShift) -> bool:
    return bool(abs(shift.log_odds) >= np.log(ODDS_FOR_ACTION))


def _timing(onset: int, model: Incumbent) -> dict[str, str | int | float]:
    remedy = "made" if model.allows_for(onset) else "awaited"
    return {"since": to_date(onset).isoformat(), "remedy": remedy}
