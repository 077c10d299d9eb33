"""A study's figures on the published methods' parts: bags, the search, and redundancy."""

from collections.abc import Callable, Sequence
from math import ceil

from riskward.reports.charts.axes import Axis, number_axis, percent_axis
from riskward.reports.charts.palette import SERIES
from riskward.reports.charts.shapes import Chart, Figure, Line, Points, Ranking, Row, with_intervals
from riskward.reports.i18n.translator import Translator
from riskward.reports.study.methods import decimals
from riskward.types.study import Study, Variant

ENOUGH_VARIANCE = 0.9
SAME_AUC = 0.005


def bags(study: Study, say: Translator) -> Figure | None:
    """Draw the AUC against the number of bags."""
    return _by_bags(study, "auc", lambda step: step.auc.value, say)


def bags_balanced_accuracy(study: Study, say: Translator) -> Figure | None:
    """Draw the balanced accuracy against the number of bags."""
    return _by_bags(study, "balanced_accuracy", lambda step: step.balanced_accuracy, say)


def _by_bags(
    study: Study, metric: str, value: Callable[[Variant], float], say: Translator
) -> Figure | None:
    """Draw a line for each bagged method of the study, the best first."""
    names = [method.name for method in study.ranked if method.name in study.series]
    lines = [
        Line(_counts(steps), [value(step) for step in steps], label=name, colour=colour)
        for name, colour in zip(names, SERIES, strict=False)
        for steps in [study.series[name]]
    ]
    if not lines:
        return None
    best = lines[0]
    takeaway = say(
        f"study.bags.{metric}", name=best.label, one=best.ys[0], last=best.ys[-1], bags=len(best.xs)
    )
    ends = [Points(line.xs[-1:], line.ys[-1:], colour=line.colour) for line in lines]
    values = [value(step) for line in lines for step in study.series[line.label]]
    extent = [min(values) - SAME_AUC, min(max(values) + SAME_AUC, 1)]
    x = _count_axis(max(len(line.xs) for line in lines), say("study.bags.x"))
    chart = Chart(
        x, number_axis(extent, say(f"study.metric.{metric}")), [*lines[::-1], *ends], takeaway
    )
    note = say.sentences(
        say("study.bags.decides") if metric != "auc" else "",
        say("study.bags.disjoint") if any("fpusab" in name for name in names) else "",
    )
    return Figure(takeaway, chart, note)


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
        for name, (value, lower, upper), amount, *_ in steps
    ]
    axis = number_axis([end for step in steps for end in step.auc], say("study.metric.auc"))
    return Figure(
        takeaway,
        Ranking(axis, rows),
        say("study.ablation.note", name=study.series_methods["ablation"]),
    )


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
    return Figure(takeaway, chart, say("study.variance.note", **study.series_methods))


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
    return Figure(takeaway, chart, say("study.components.note", **study.series_methods))


def components_accuracy(study: Study, say: Translator) -> Figure | None:
    """Draw the accuracy by the number of components."""
    steps = study.series.get("components")
    if not steps:
        return None
    takeaway = say(
        "study.components.accuracy", one=steps[0].accuracy, last=steps[-1].accuracy, of=len(steps)
    )
    xs, marks = _counts(steps), list[Line | Points]()
    for metric, colour in zip(("balanced_accuracy", "accuracy"), SERIES[1::-1], strict=True):
        ys = [getattr(step, metric) for step in steps]
        marks += [Line(xs, ys, label=say(f"study.metric.{metric}"), colour=colour)]
        marks += [Points(xs[-1:], ys[-1:], colour=colour)]
    y = number_axis([y for mark in marks for y in mark.ys], say("study.components.y"))
    chart = Chart(_count_axis(len(steps), say("study.variance.x")), y, marks, takeaway)
    return Figure(takeaway, chart, say("study.components.decides", **study.series_methods))


def _counts(steps: Sequence[Variant]) -> list[int]:
    return [int(step.name) for step in steps]


def _count_axis(most: int, title: str) -> Axis:
    stride = 1 if most <= 8 else 2 if most <= 14 else 5 * ceil(most / 30)
    ticks = sorted({1 if stride != 2 else 2, *range(stride, most + 1, stride)})
    return Axis(0.5, most + 0.5, [(tick, str(tick)) for tick in ticks], title)
