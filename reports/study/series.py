"""A study's figures on the published methods' parts: bags, the search, and redundancy."""

from collections.abc import Sequence
from math import ceil

from riskward.reports.charts.axes import Axis, number_axis, percent_axis
from riskward.reports.charts.palette import OLIVE, PINK, SKY
from riskward.reports.charts.shapes import Chart, Figure, Line, Points, Ranking, Row, with_intervals
from riskward.reports.i18n.translator import Translator
from riskward.reports.study.methods import decimals
from riskward.types.study import Study, Variant

BAGGED = {"asymmetric-bagging": SKY, "fpusab": OLIVE, "prfs-fpusab": PINK}
ENOUGH_VARIANCE = 0.9
SAME_AUC = 0.005


def bags(study: Study, say: Translator) -> Figure | None:
    """Draw the AUC against the number of bags."""
    series = {name: study.series[name] for name in BAGGED if study.series.get(name)}
    if not series:
        return None
    random = next(iter(series.values()))
    takeaway = say(
        "study.bags.takeaway", one=random[0].auc.value, last=random[-1].auc.value, bags=len(random)
    )
    marks: list[Line | Points] = []
    for name, steps in series.items():
        xs, ys = _counts(steps), [step.auc.value for step in steps]
        marks += [
            Line(xs, ys, label=name, colour=BAGGED[name]),
            Points(xs[-1:], ys[-1:], colour=BAGGED[name]),
        ]
    areas = [step.auc.value for steps in series.values() for step in steps]
    y = number_axis([min(areas) - SAME_AUC, min(max(areas) + SAME_AUC, 1)], say("study.metric.auc"))
    chart = Chart(_count_axis(len(random), say("study.bags.x")), y, marks, takeaway)
    return Figure(takeaway, chart, say("study.bags.note"))


def ablation(study: Study, say: Translator) -> Figure | None:
    """Draw the tolerance search with each part taken away."""
    steps = study.series.get("ablation")
    if not steps:
        return None
    none, full = steps[0], steps[-1]
    takeaway = say(
        "study.ablation.takeaway",
        kept=round(full.amount),
        features=round(none.amount),
        full=full.auc.value,
        none=none.auc.value,
    )
    rows = [
        Row(
            say(f"study.ablation.{name}"),
            value,
            decimals(value),
            lower,
            upper,
            note=say("study.ablation.features", count=round(amount)),
        )
        for name, (value, lower, upper), amount in steps
    ]
    axis = number_axis([end for step in steps for end in step.auc], say("study.metric.auc"))
    return Figure(takeaway, Ranking(axis, rows), say("study.ablation.note"))


def variance(study: Study, say: Translator) -> Figure | None:
    """Draw how few components hold the selected features' variance."""
    steps = study.series.get("components")
    if not steps:
        return None
    enough = next((step for step in steps if step.amount >= ENOUGH_VARIANCE), steps[-1])
    takeaway = say("study.variance.takeaway", count=int(enough.name), share=enough.amount)
    xs, ys = _counts(steps), [step.amount for step in steps]
    x = _count_axis(len(steps), say("study.variance.x"))
    chart = Chart(
        x, percent_axis([1], say("study.variance.y")), [Line(xs, ys), Points(xs, ys)], takeaway
    )
    return Figure(takeaway, chart, say("study.variance.note"))


def components(study: Study, say: Translator) -> Figure | None:
    """Draw how few components predict as well as all."""
    steps = study.series.get("components")
    if not steps:
        return None
    enough = next(step for step in steps if step.auc.value >= steps[-1].auc.value - SAME_AUC)
    takeaway = say(
        "study.components.all" if enough is steps[-1] else "study.components.takeaway",
        count=int(enough.name),
        auc=enough.auc.value,
        last=steps[-1].auc.value,
        of=len(steps),
    )
    xs, (ys, lower, upper) = _counts(steps), with_intervals([step.auc for step in steps])
    x = _count_axis(len(steps), say("study.variance.x"))
    y = number_axis([*lower, *upper], say("study.metric.auc"))
    chart = Chart(x, y, [Line(xs, ys), Points(xs, ys, lower, upper)], takeaway)
    return Figure(takeaway, chart, say("study.components.note"))


def _counts(steps: Sequence[Variant]) -> list[int]:
    return [int(step.name) for step in steps]


def _count_axis(most: int, title: str) -> Axis:
    stride = 1 if most <= 8 else 2 if most <= 14 else 5 * ceil(most / 30)
    ticks = sorted({1 if stride != 2 else 2, *range(stride, most + 1, stride)})
    return Axis(0.5, most + 0.5, [(tick, str(tick)) for tick in ticks], title)
