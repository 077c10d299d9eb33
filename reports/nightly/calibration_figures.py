"""Do the risks come true, and do they still put the positives first?"""

from collections.abc import Sequence

from riskward.reports.charts.axes import number_axis, percent_axis
from riskward.reports.charts.shapes import Chart, Figure, Points, guide, trend, with_intervals
from riskward.reports.i18n.translator import Translator
from riskward.types.figures import CHANCE, Band, Calibration, Estimate, Quality
from riskward.types.report import ModelCard

# On enough results every difference is significant. One of under a tenth changes no decision.
NEGLIGIBLE = 1.1
# Of ten groups one often lies just outside its interval, but seldom three points outside.
VISIBLE_MISS = 0.03


def departure(ratio: Estimate | None) -> str:
    """Return whether a ratio that should be 1 is `above`, `below`, `near`, or `unsure`."""
    if ratio is None:
        return "unsure"
    if ratio.lower > 1 and ratio.value > NEGLIGIBLE:
        return "above"
    if ratio.upper < 1 and ratio.value < 1 / NEGLIGIBLE:
        return "below"
    return "near" if NEGLIGIBLE**-2 < ratio.value < NEGLIGIBLE**2 else "unsure"


def basis(quality: Quality, say: Translator) -> str:
    """Say which results the figures rest on."""
    overall = quality.overall
    return say(f"basis.{quality.basis}", results=overall.results, since=overall.period)


def curve(quality: Quality | None, say: Translator) -> Figure | None:
    """Chart the calibration curve."""
    if not quality or not quality.curve:
        return None
    takeaway, is_adverse = _curve_takeaway(quality, say)
    risks = [band.mean_risk for band in quality.curve]
    rates, lower, upper = with_intervals([band.rate for band in quality.curve])
    x, y = (percent_axis([*risks, *upper], say(f"curve.{side}")) for side in "xy")
    marks = [
        guide([0, x.high], [0, x.high], say("curve.perfect")),
        Points(risks, rates, lower, upper, label=say("curve.groups")),
    ]
    return Figure(takeaway, Chart(x, y, marks, takeaway), basis(quality, say), is_adverse)


def _curve_takeaway(quality: Quality, say: Translator) -> tuple[str, bool]:
    """Say how the risks are wrong, on average, in spread or in one group, and whether they are."""
    overall = quality.overall
    worst = max(quality.curve, key=_miss)
    if (finding := departure(overall.observed_expected)) == "near":
        if overall.auc and overall.auc.lower <= CHANCE:
            finding = "flat"
        elif (spread := departure(overall.slope)) in ("above", "below"):
            finding = f"slope_{spread}"
        elif _miss(worst) > VISIBLE_MISS:
            finding = "group"
        elif quality.basis == "cross-validation":
            finding = "fitted"
    expected, observed = quality.mean_risk, quality.observed_rate
    if finding == "group":
        expected, observed = worst.mean_risk, worst.rate.value
    facts = {"basis": quality.basis, "since": overall.period}
    takeaway = say(f"curve.{finding}", expected=expected, observed=observed, **facts)
    return takeaway, finding not in ("near", "fitted", "unsure")


def _miss(band: Band) -> float:
    """Return how far the risk lies outside the interval of the results."""
    return max(band.rate.lower - band.mean_risk, band.mean_risk - band.rate.upper)


def drift(months: Sequence[Calibration], say: Translator) -> Figure | None:
    """Chart observed over expected cases by month."""
    known = [(month.period, ratio) for month in months if (ratio := month.observed_expected)]
    if not known:
        return None
    period, latest = known[-1]
    takeaway = say(f"drift.{departure(latest)}", period=period, ratio=latest.value)
    ratios = [month.observed_expected for month in months]
    y = number_axis(
        [0, *(min(ratio.upper, 2 * ratio.value) for _, ratio in known), 1.5], say("drift.y")
    )
    chart = trend([m.period for m in months], ratios, y, takeaway, 1, say("drift.expected"))
    return Figure(takeaway, chart, say("drift.note"), departure(latest) in ("above", "below"))


def ranking_power(
    months: Sequence[Calibration], model: ModelCard | None, say: Translator
) -> Figure | None:
    """Chart the monthly AUC against the cross-validated one."""
    known = [(month.period, month.auc) for month in months if month.auc]
    if not known or not model:
        return None
    validated = model.auc.value
    period, latest = known[-1]
    finding = (
        "worse" if latest.upper < validated else "holds" if latest.lower > CHANCE else "unsure"
    )
    takeaway = say(f"auc.{finding}", period=period, auc=latest.value, validated=validated)
    y = number_axis([CHANCE, 1, *(auc.lower for _, auc in known)], say("auc.y"))
    aucs = [month.auc for month in months]
    chart = trend([m.period for m in months], aucs, y, takeaway, validated, say("auc.validated"))
    return Figure(takeaway, chart, say("auc.note"), finding == "worse")
