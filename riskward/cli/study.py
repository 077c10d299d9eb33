"""`study`: compare methods on a file."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import fill
from typing import Any, get_args

import click

from riskward.cli.options import (
    FILES,
    LANGUAGE,
    REPORT,
    SUBGROUP,
    cleaning_up_if_stopped,
    column_options,
    format_option,
)
from riskward.cli.terminal import show_paragraphs, show_table
from riskward.config.methods import (
    DEFAULT_METHODS,
    METHODS,
    REBALANCINGS,
    SELECTORS,
    FillRule,
    Imbalance,
    Scaling,
)
from riskward.errors import SettingsError


def _listed(heading: str, names: Iterable[str]) -> str:
    return fill(
        f"{heading:9}{', '.join(names)}", 76, subsequent_indent=" " * 9, break_on_hyphens=False
    )


HELP = f"""Compare methods and risk factors on a file. Needs no site.

By default it compares {", ".join(DEFAULT_METHODS[:-1])} and {DEFAULT_METHODS[-1]}.
A method is a model after any steps, as in pruned+forward+smote+logistic.

\b
{_listed("Models:", METHODS)}
{_listed("Select:", [f"pruned, and one of {SELECTORS[0]}", *SELECTORS[1:]])}
{_listed("Balance:", REBALANCINGS)}
"""


def _one_of(literal: object) -> click.Choice[str]:
    return click.Choice(get_args(literal))


@click.command(help=HELP)
@click.argument("files", metavar="FILE...", type=FILES, nargs=-1, required=True)
@column_options
@click.option(
    "--methods", metavar="NAME,...|all", multiple=True, help="What to compare; see above."
)
@click.option(
    "--split",
    type=click.Choice(["cv", "holdout", "temporal", "centre"]),
    help="Default: cv. centre holds out each --branch in turn.",
)
@click.option("--folds", type=int, metavar="N", help="Of the cross-validation. Default: 5.")
@click.option(
    "--repeats", type=int, metavar="N", help="Default: 3, or 1 from 1,000 people with each result."
)
@click.option("--test-share", type=float, metavar="SHARE", help="Of one split. Default: 0.3.")
@click.option("--test-from", metavar="YYYY-MM-DD", help="Train on the records before this day.")
@click.option("--threshold", type=float, metavar="RISK", help="Default: each fit's Youden point.")
@click.option(
    "--prevalence", type=float, metavar="SHARE", help="The real one, for case-control data."
)
@click.option(
    "--imbalance",
    type=_one_of(Imbalance),
    help="For every method. Default: threshold, which fits the records as they are.",
)
@click.option(
    "--prior", type=float, metavar="SHARE", help="Of positives, for priors. Default: 0.5."
)
@click.option("--fill", type=_one_of(FillRule), help="auto: the median if skewed.")
@click.option("--max-missing", type=float, metavar="SHARE", help="To fill a feature. Default: 0.3.")
@click.option("--scale", type=_one_of(Scaling), help="For SVMs. Default: standard.")
@click.option("--max-correlation", type=float, metavar="R", help="For pruned. Default: 0.8.")
@click.option("--prefer", metavar="COL", multiple=True, help="Kept when pruning. May repeat.")
@click.option("--n-features", type=int, metavar="N", help="For forward, backward and union.")
@click.option("--n-bags", type=int, metavar="N", help="For bagged models. Default: 25.")
@click.option("--seed", type=int, metavar="N", help="Of the folds and the bags. Default: 0.")
@click.option("--jobs", type=int, metavar="N", help="Processes. Default: one for each core.")
@SUBGROUP
@click.option(
    "--baseline",
    "baselines",
    metavar="SQL",
    multiple=True,
    help="A simpler rule, such as 'age >= 50'. Default: oldest first. May repeat.",
)
@click.option(
    "--out",
    type=FILES,
    metavar="DIR",
    help="Also write predictions, tables, figures and the model.",
)
@REPORT
@format_option("table", "json")
@LANGUAGE
@cleaning_up_if_stopped
def study(files: tuple[Path, ...], outcomes: tuple[str, ...], form: str, **options: Any) -> None:
    """Run a study and print it."""
    if len(outcomes) != 1:
        raise SettingsError(
            "A study takes one outcome. Give --outcome once, and --ignore the others' columns."
        )
    from riskward.jobs.study import run as job
    from riskward.reports.study import text as study_text
    from riskward.reports.study.as_json import study_json

    given = {name: value for name, value in options.items() if value not in (None, ())}
    if "baselines" in given:
        given["baselines"] = {rule: rule for rule in given["baselines"]}
    found = job.study(*files, outcome=outcomes[0], **given)
    say = study_text.translator_for(found, options["language"])
    if form == "json":
        click.echo(study_json(found, say))
        return
    show_paragraphs(*study_text.introduction(found, say))
    for heads, *rows in study_text.tables_of(found, say):
        click.echo()
        show_table(heads, rows)
    for remark in study_text.remarks_on(found, say):
        show_paragraphs("", remark)
    if options["report"]:
        click.echo("\n" + say("study.saved", path=options["report"]))
    if options["out"]:
        click.echo("\n" + say("study.written", path=options["out"]))
        final = found.final
        show_paragraphs(
            say("study.exported", name=final.name) if final else say("study.not_exported")
        )
