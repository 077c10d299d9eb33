"""A study as one self-contained page."""

from riskward.reports.charts.shapes import Line
from riskward.reports.i18n.translator import Translator
from riskward.reports.rendering import render
from riskward.reports.study import factors as study_factors
from riskward.reports.study import methods as study_methods
from riskward.reports.study import series as study_series
from riskward.reports.study import text as study_text
from riskward.types.study import Study


def study_page(study: Study, say: Translator) -> str:
    """Render the page. It names features and gives small counts, so it is not for mailing."""
    drawings = (
        study_methods.comparison,
        study_methods.gains,
        study_methods.roc,
        study_methods.calibration,
        study_methods.net_benefit,
        study_factors.importance,
        study_factors.selection,
        study_factors.histograms,
        study_factors.quantile_plots,
        study_series.bags,
        study_series.ablation,
        study_series.variance,
        study_series.components,
    )
    colours = study_methods.colours(study)
    parts = (part for method in study.methods for part in method.name.split("+"))
    return render(
        "study.html.j2",
        say,
        study=study,
        text=study_text,
        figures={draw.__name__: draw(study, say) for draw in drawings},
        legend=[Line((), (), label=name, colour=colour) for name, colour in colours.items()],
        directions=study_factors.directions(study, say),
        parts=list(dict.fromkeys(parts)),
        decimals=study_methods.decimals,
        interval=study_methods.interval,
    )
