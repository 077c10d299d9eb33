"""`pull` and `push`."""

import click

from riskward.cli.loads import show_loads
from riskward.cli.options import with_site, within_threads
from riskward.site import Site


@click.command()
@click.option(
    "--again", metavar="SOURCE", multiple=True, help="Load all of its rows, new or not. May repeat."
)
@with_site
@within_threads
def pull(site: Site, again: tuple[str, ...]) -> None:
    """Load what is new in the sources now, for the next night to score."""
    if loads := site.pull(again=again):
        show_loads(loads)
    else:
        click.echo("The sources have nothing new.")


@click.command()
@click.option("--take-over", is_flag=True, help="Claim tables that another site created.")
@with_site
@within_threads
def push(site: Site, take_over: bool) -> None:
    """Bring the targets up to date now."""
    site.push(take_over=take_over)
    click.echo("The targets hold the current risks.")
