"""The `demo` command."""

import shlex
from datetime import date
from pathlib import Path

import click

from riskward.cli.night import show_night
from riskward.cli.options import FILES
from riskward.site import Site

QUERIES = (
    "select person_id, risk, action, reasons from worklist limit 5",
    "select tier, count(*) as results, avg(risk) as promised, avg(label) as found "
    "from judged_scores group by tier order by promised",
    "select column_name, problem, count(*) as cells, min(value) as example "
    "from data_issues group by all order by cells desc",
)


@click.command()
@click.argument("folder", metavar="[DIR]", type=FILES, default="riskward-demo")
def demo(folder: Path) -> None:
    """Build a simulated screening centre and run its nights."""
    from riskward.jobs.demo.play import play_demo

    site = Site(folder)
    click.echo("A simulated H. pylori screening centre: no record in it is of a real person.")
    click.echo("It has two years of history and three branches. One has a new analyser.\n")
    for day in play_demo(site.folder, date.today()):
        if day < date.today():
            click.echo(f"Night of {day}: done.")
    if night := site.last_night():
        show_night(night)
    click.echo("\nOpen the report, then try:")
    for query in QUERIES:
        click.echo(f'  riskward sql --site {shlex.quote(str(folder))} "{query}"')
