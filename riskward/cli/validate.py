"""`validate`: judge a finished model on new records."""

from pathlib import Path
from typing import Any

import click

from riskward.cli.options import (
    FILES,
    LANGUAGE,
    REPORT,
    SUBGROUP,
    cleaning_up_if_stopped,
    column_options,
    format_option,
    with_site,
)
from riskward.cli.terminal import show_paragraphs, show_table
from riskward.errors import SettingsError
from riskward.site import Site


@click.command()
@click.argument("files", metavar="FILE...", type=FILES, nargs=-1, required=True)
@click.option(
    "--model", type=FILES, metavar="FILE", help="From `models export`. Default: the site's own."
)
@SUBGROUP
@REPORT
@click.option("--out", type=FILES, metavar="DIR", help="Also write each record's prediction.")
@format_option("table", "json")
@LANGUAGE
@column_options
@with_site
@cleaning_up_if_stopped
def validate(
    site: Site,
    files: tuple[Path, ...],
    model: Path | None,
    outcomes: tuple[str, ...],
    form: str,
    **options: Any,
) -> None:
    """Judge a model on records that had no part in making it."""
    from riskward.jobs.study import validate as job
    from riskward.reports.i18n.translator import Translator
    from riskward.reports.study import validation

    if len(outcomes) > 1:
        raise SettingsError("A model is for one outcome. Give one --outcome, or none.")
    given = {name: value for name, value in options.items() if value}
    given |= {"outcome": outcomes[0]} if outcomes else {}
    if model:
        found = job.validate(*files, model=model, **given)
    elif extra := given.keys() - {"outcome", "subgroups", "report", "out", "language"}:
        option = min(extra).replace("_", "-")
        raise SettingsError(f"--{option} needs --model. A site reads files by its settings.")
    else:
        found = site.validate(*files, **given)
    if form == "json":
        click.echo(validation.validation_json(found))
        return
    say = Translator(options["language"])
    show_paragraphs(validation.introduction(found, say), "", *validation.findings(found, say))
    for _, heads, rows in validation.tables_of(found, say):
        click.echo()
        show_table(heads, rows)
    if options["report"]:
        click.echo("\n" + say("study.saved", path=options["report"]))
