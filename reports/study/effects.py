"""Figures for a paper: odds ratios, term shapes, correlations, subgroups and baselines."""

from dataclasses import replace
from math import isfinite, log

from riskward.reports.charts.axes import number_axis, odds_axis
from riskward.reports.charts.palette import GREY
from riskward.reports.charts.shapes import Chart, Figure, Ranking, Row
from riskward.reports.charts.terms import term_shapes
from riskward.reports.i18n.translator import Translator, number
from riskward.reports.study.diagrams import Diagram, Matrix
from riskward.reports.study.methods import decimals
from riskward.reports.study.tables import contrast, group_name, rule_name
from riskward.types.figures import CHANCE
from riskward.types.publication import Publication
from riskward.types.study import Study

MAX_ROWS = 30
MAX_CORRELATED = 15
STRONG = 0.8


def odds_ratios(study: Study, found: Publication, say: Translator) -> Figure | None:
    """Draw the adjusted odds ratios, on a logarithmic axis."""
    known = [(each, each.adjusted) for each in found.odds_ratios if each.adjusted]
    rows = [
        Row(
            say.name(each.feature),
            log(value),
            decimals(value, 2),
            log(lower),
            log(upper),
            note=note,
        )
        for each, (value, lower, upper) in known
        if isfinite(value) and lower > 0
        for note in [contrast(each, say)]
    ][:MAX_ROWS]
    if not rows:
        return None
    ends = [0, *(end for row in rows for end in (row.lower or 0, row.upper or 0))]
    axis = odds_axis(ends, number, say("study.odds.x"))
    clear = sum((row.lower or 0) > 0 or (row.upper or 0) < 0 for row in rows)
    takeaway = say("study.odds.takeaway", count=clear, of=len(rows))
    return Figure(takeaway, Ranking(axis, rows, reference=0), say("study.odds.note"))


def shapes(study: Study, found: Publication, say: Translator) -> Figure | None:
    """Draw the final model's main terms."""
    figure = term_shapes(found.shapes, say)
    if not (figure and study.final) or isinstance(figure.drawing, Chart | Ranking):
        return None
    charts = [
        replace(
            chart,
            x=replace(chart.x, title=chart.x.title or say("study.value")),
            y=replace(chart.y, title=say("study.shapes.y")),
        )
        for chart in figure.drawing
    ]
    return Figure(say("study.shapes.takeaway", name=study.final.name), charts, figure.note)


def correlations(study: Study, found: Publication, say: Translator) -> Diagram | None:
    """Draw the lower triangle of the correlations between the most important numbers."""
    names = list(found.correlations)[:MAX_CORRELATED]
    if len(names) < 2:
        return None
    triangle = [[found.correlations[a][b] for b in names[:at]] for at, a in enumerate(names)]
    cells = [[(decimals(r, 2), abs(r) if isfinite(r) else 0) for r in row] for row in triangle]
    strong = sum(abs(r) > STRONG for row in triangle for r in row)
    takeaway = say("study.correlations.takeaway", count=strong, of=len(names), limit=STRONG)
    rows = [f"{at}. {say.name(name)}" for at, name in enumerate(names, 1)]
    drawing = Matrix(rows, [str(at) for at in range(1, len(names))], cells)
    return Diagram(takeaway, drawing, say("study.correlations.note"))


def subgroups(study: Study, found: Publication, say: Translator) -> Figure | None:
    """Draw the leader's AUC in each subgroup."""
    groups = [group for group in found.subgroups if isfinite(group.auc.value)][:MAX_ROWS]
    if not groups:
        return None
    rows = [
        Row(group_name(group, say), group.auc.value, decimals(group.auc.value), *group.auc[1:])
        for group in groups
    ]
    areas = [group.auc.value for group in groups]
    takeaway = say(
        "study.subgroups.takeaway", name=study.leader.name, low=min(areas), high=max(areas)
    )
    ends = [CHANCE, *(end for group in groups for end in group.auc)]
    drawing = Ranking(number_axis(ends, say("study.metric.auc")), rows, reference=CHANCE)
    return Figure(takeaway, drawing, say("study.subgroups.note"))


def baselines(study: Study, found: Publication, say: Translator) -> Figure:
    """Draw the cases that each way of choosing finds, under a sentence on the best rival."""
    rival = min(found.baselines, key=lambda each: each.difference.lower)
    own = round(rival.cases_found)
    takeaway = say(
        f"worth.{rival.finding}",
        rival=say(f"worth.{rival.kind}", column=rival.baseline),
        tests=round(rival.tests),
        found=own,
        other=round(rival.baseline_cases_found),
    )
    rows = [Row(study.leader.name, own, number(own))] + [
        Row(rule_name(each, say), cases, number(cases), colour=GREY)
        for each in found.baselines
        for cases in [round(each.baseline_cases_found)]
    ]
    axis = number_axis([0, *(row.value for row in rows)], say("study.baselines.x"))
    note = say("study.baselines.note", name=study.leader.name)
    return Figure(takeaway, Ranking(axis, rows, bars=True), note)


def confusion(study: Study, found: Publication, say: Translator) -> Diagram:
    """Draw the leader's confusion matrix."""
    leader, design = study.leader, study.design
    takeaway = say(
        "study.matrix.takeaway",
        name=leader.name,
        threshold=leader.threshold,
        found=leader.metrics["sensitivity"].value,
        cleared=leader.metrics["specificity"].value,
    )
    note = say.sentences(
        say("study.matrix.fixed" if design.threshold else "study.matrix.youden"),
        say("study.matrix.repeats") if design.repeats > 1 else "",
    )
    tp, fp, fn, tn = (
        (f"{number(round(count, 1))} {say(f'study.matrix.{name}')}", 0.5 * name.startswith("true"))
        for name, count in leader.confusion._asdict().items()
    )
    rows = [say("study.positive"), say("study.negative")]
    columns = [say("study.matrix.flagged"), say("study.matrix.cleared")]
    return Diagram(takeaway, Matrix(rows, columns, [(tp, fn), (fp, tn)]), note)
