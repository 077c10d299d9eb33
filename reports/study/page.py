"""A study as one self-contained page."""

from riskward.reports.charts.shapes import Line
from riskward.reports.i18n.translator import Translator
from riskward.reports.rendering import render
from riskward.reports.study import factors, methods, series, text
from riskward.reports.study.curves import curves_of
from riskward.types.study import Study


def study_page(study: Study, say: Translator) -> str:
    """Render the page. It names features and gives small counts, so it is not for mailing."""
    drawings = (
        methods.comparison,
        methods.gains,
        factors.importance,
        factors.selection,
        factors.histograms,
        factors.quantile_plots,
        series.bags,
        series.ablation,
        series.variance,
        series.components,
    )
    colours = methods.colours(study)
    parts = (part for method in study.methods for part in method.name.split("+"))
    return render(
        "study.html.j2",
        say,
        study=study,
        text=text,
        figures={draw.__name__: draw(study, say) for draw in drawings}
        | curves_of(study.ranked, say),
        legend=[Line((), (), label=name, colour=colour) for name, colour in colours.items()],
        directions=factors.directions(study, say),
        parts=list(dict.fromkeys(parts)),
        decimals=methods.decimals,
        interval=methods.interval,
    )
