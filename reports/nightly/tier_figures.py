"""What do the tiers find, and what would more or fewer tests find?"""

from collections.abc import Sequence
from itertools import groupby
from statistics import median

from riskward.reports.charts import palette
from riskward.reports.charts.axes import month_axis, number_axis, percent_axis
from riskward.reports.charts.shapes import (
    Chart,
    Figure,
    Line,
    Ranking,
    Row,
    guide,
    stacked,
    with_intervals,
)
from riskward.reports.i18n.translator import Translator, percent
from riskward.reports.nightly import calibration_figures
from riskward.reports.privacy.small_counts import Rounded
from riskward.types.figures import Band, Estimate, Quality, TierMonth

# A clinic's question is what a fraction of its tests would find.
SHARE_QUOTED = 0.25
ROUNDING = 20
"""The most by which three rounded tiers can differ from their rounded total."""


def basis(quality: Quality, say: Translator) -> str:
    """Say which results the tiers' figures rest on, which leave out the known cases."""
    overall = quality.overall
    results = sum(band.results for band in quality.tiers)
    is_rounded = isinstance(overall.results, Rounded)
    if abs(overall.results - results) <= ROUNDING * is_rounded:
        return calibration_figures.basis(quality, say)
    shown = Rounded(results) if is_rounded else results
    said = say(f"basis.{quality.basis}", results=shown, since=overall.period)
    return say.sentences(said, say("basis.new_cases"))


def _names(band: Band, say: Translator) -> str:
    return say("join.tiers").join(say(f"tier.{tier}") for tier in reversed(band.tiers))


def hit_rates(quality: Quality | None, say: Translator) -> Figure | None:
    """Chart the share of positive results in each tier."""
    if not quality or len(quality.tiers) < 2:
        return None
    bottom, top = quality.tiers[0], quality.tiers[-1]
    takeaway = say(
        "hits.takeaway",
        top=_names(top, say),
        top_rate=top.rate.value,
        bottom=_names(bottom, say),
        bottom_rate=bottom.rate.value,
    )
    rows = [
        Row(
            _names(band, say).capitalize(),
            band.rate.value,
            percent(band.rate.value),
            band.rate.lower,
            band.rate.upper,
            note=say("hits.row", expected=band.mean_risk),
        )
        for band in reversed(quality.tiers)
    ]
    axis = percent_axis((band.rate.upper for band in quality.tiers), say("hits.x"))
    return Figure(takeaway, Ranking(axis, rows), basis(quality, say))


def shares(months: Sequence[TierMonth], say: Translator) -> Figure | None:
    """Chart each tier's share of the records by month."""
    columns = [_in_whole_percents(month) for month in months]
    known = [
        (m.period, column[0]) for m, column in zip(months, columns, strict=True) if any(column)
    ]
    if len(known) < 2:
        return None
    *before, (period, latest) = known
    usual = median(share for _, share in before)
    takeaway = say("shares.takeaway", period=period, share=latest, usual=usual)
    layers = {say(f"tier.{tier}").capitalize(): colour for tier, colour in palette.TIERS.items()}
    x, y = month_axis(month.period for month in months), percent_axis([1], say("shares.y"))
    return Figure(takeaway, Chart(x, y, stacked(columns, layers), takeaway), say("shares.note"))


def _in_whole_percents(month: TierMonth) -> tuple[float, float, float]:
    """Round the shares, so that a month's exact size cannot be worked out from the drawing."""
    if not (records := month.high + month.medium + month.low):
        return 0, 0, 0
    high, low = round(month.high / records, 2), round(month.low / records, 2)
    return high, 1 - high - low, low


def capacity(quality: Quality | None, say: Translator) -> Figure | None:
    """Chart the share of cases found against the share of people tested."""
    steps = [step for step in quality.capacity if 0 < step.share_tested < 1] if quality else []
    if not quality or not steps:
        return None
    quoted = min(steps, key=lambda step: abs(step.share_tested - SHARE_QUOTED))
    found, lower, upper = quoted.share_found
    takeaway = say("capacity.takeaway", tested=quoted.share_tested, found=found)
    tested = [0, *(step.share_tested for step in steps), 1]
    curve = ([0, *values, 1] for values in with_intervals([step.share_found for step in steps]))
    marks = [
        guide([0, 1], [0, 1], say("capacity.random")),
        Line(tested, *curve, label=say("capacity.by_risk")),
    ]
    x, y = percent_axis([1], say("capacity.x")), percent_axis([1], say("capacity.y"))
    note = say.sentences(
        say("capacity.note", lower=lower, upper=upper, tested=quoted.share_tested),
        basis(quality, say),
    )
    return Figure(takeaway, Chart(x, y, marks, takeaway), note)


def net_benefit(quality: Quality | None, say: Translator) -> Figure | None:
    """Chart the decision curve: testing by risk against testing everyone or nobody."""
    if not quality or len(quality.capacity) < 2:
        return None
    steps = quality.capacity[::-1]
    # By the interval's lower end, since even noise comes out ahead somewhere.
    runs = groupby(steps, lambda step: step.net_benefit.lower > max(step.net_benefit_all, 0))
    useful = max((list(run) for wins, run in runs if wins), key=len, default=[])
    takeaway = say("benefit.never")
    if len(useful) > 1:
        takeaway = say("benefit.between", lowest=useful[0].threshold, highest=useful[-1].threshold)
    thresholds = [step.threshold for step in steps]
    by_risk = [Estimate(*(100 * each for each in step.net_benefit)) for step in steps]
    # Testing everyone stops paying at the prevalence, and its line ends there.
    paying = [step for step in steps if step.net_benefit_all > 0]
    everyone = [*(100 * step.net_benefit_all for step in paying), 0]
    until = [*(step.threshold for step in paying), quality.observed_rate]
    marks = [
        Line(until, everyone, label=say("benefit.everyone"), colour=palette.ORANGE),
        guide([0, 1], [0, 0], say("benefit.nobody")),
        Line(thresholds, *with_intervals(by_risk), label=say("capacity.by_risk")),
    ]
    x = percent_axis(thresholds, say("benefit.x"))
    y = number_axis([0, *(each.upper for each in by_risk), max(everyone)], say("benefit.y"))
    return Figure(takeaway, Chart(x, y, marks, takeaway), say("benefit.note"))
