"""The `score` and `export` commands."""

from typing import Any

import click

from riskward.cli.options import OUTCOME, cleaning_up_if_stopped, with_site, within_threads
from riskward.cli.terminal import counted
from riskward.site import Site


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--out", metavar="FILE", required=True, help="CSV if it ends in .csv, else Parquet.")
@OUTCOME
@click.option(
    "--engine",
    type=click.Choice(["local", "spark"]),
    default="local",
    help="Default: local. Spark takes typed Parquet only.",
)
@click.option("--master", metavar="URL", help="The Spark cluster, such as spark://host:7077.")
@with_site
@within_threads
@cleaning_up_if_stopped
def score(site: Site, files: tuple[str, ...], out: str, **options: Any) -> None:
    """Score files with the model in service, and store nothing."""
    scored = site.score(*files, out=out, **options)
    for load in scored.loads:
        problems = {
            f"{counted(load.issues, 'cell')} not taken as typed": load.issues,
            f"{counted(load.rows_set_aside or 0, 'row')} set aside": load.rows_set_aside,
            f"{counted(load.held, 'record')} held, as a unit or a column looks wrong": load.held,
        }
        if found := [words for words, count in problems.items() if count]:
            click.echo(f"{load.file}: {', '.join(found)}.")
    click.echo(f"{counted(scored.records, 'record')} written to {out}.")
    if scored.without_history:
        click.echo(
            f"No history for {scored.without_history:,}: the model uses earlier checkups, and "
            "without a person and a date a record is scored as a first one."
        )
    if scored.without_risk:
        click.echo(
            f"No risk for {scored.without_risk:,}: held, not eligible, or with no value that the "
            "model uses."
        )


@click.command()
@click.option(
    "--dialect",
    type=click.Choice(["duckdb", "postgres", "spark"]),
    default="duckdb",
    help="Default: duckdb.",
)
@click.option(
    "--table",
    metavar="NAME",
    default="clean_records",
    help="What it reads: clean_records, or a table of that shape.",
)
@OUTCOME
@with_site
def export(site: Site, **options: Any) -> None:
    """Print the model in service as one SELECT."""
    click.echo(site.export(**options))
