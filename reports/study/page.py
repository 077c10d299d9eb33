"""A study as one self-contained page, and the figures and tables that it is made of."""

from riskward.reports.charts.shapes import Figure
from riskward.reports.i18n.translator import Translator
from riskward.reports.rendering import render
from riskward.reports.study import effects, factors, methods, participants, series, tables, text
from riskward.reports.study.canvas import DASHES
from riskward.reports.study.curves import curves_of
from riskward.reports.study.diagrams import Diagram
from riskward.reports.study.sheet import diagram_svg
from riskward.reports.study.tables import Table
from riskward.types.publication import Publication
from riskward.types.study import Study

OF_THE_STUDY = (
    *(participants.flow, methods.comparison, methods.gains),
    *(factors.importance, factors.selection, factors.histograms, factors.quantile_plots),
    *(series.bags, series.bags_balanced_accuracy, series.ablation),
    *(series.variance, series.components, series.components_accuracy),
)
OF_THE_PUBLICATION = (
    *(effects.confusion, effects.odds_ratios, effects.shapes, effects.correlations),
    *(effects.subgroups, effects.baselines),
)


def figures_of(study: Study, found: Publication, say: Translator) -> dict[str, Figure | Diagram]:
    """Return each figure that this study has, under its name."""
    figures = {
        **{draw.__name__: draw(study, say) for draw in OF_THE_STUDY},
        **{draw.__name__: draw(study, found, say) for draw in OF_THE_PUBLICATION},
        **curves_of(study.ranked, say),
    }
    return {name: figure for name, figure in figures.items() if figure}


def tables_of(study: Study, found: Publication, say: Translator) -> dict[str, Table]:
    """Return each table of text that this study has, under its topic."""
    each = (
        participants.flow_table(study, say),
        tables.characteristics("table1", found.characteristics, say),
        tables.characteristics("table1_by_split", found.sides, say),
        tables.odds_ratios(found.odds_ratios, say),
        tables.importances(study, say),
        tables.subgroup_table(found.subgroups, say),
        tables.baselines(found.baselines, say),
        participants.tripod(study, say),
    )
    return {table.topic: table for table in each if table.rows}


def study_page(study: Study, found: Publication, say: Translator) -> str:
    """Render the page. It names features and gives small counts, so it is not for mailing."""
    parts = (part for method in study.methods for part in method.name.split("+"))
    return render(
        "study.html.j2",
        say,
        study=study,
        text=text,
        dashes=DASHES,
        figures=figures_of(study, found, say),
        plain=tables_of(study, found, say),
        parameters=tables.parameters(study, say),
        diagram_svg=diagram_svg,
        parts=list(dict.fromkeys(parts)),
        decimals=methods.decimals,
        interval=methods.interval,
    )
