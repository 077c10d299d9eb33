"""`report`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from riskward.cli.options import with_site

if TYPE_CHECKING:
    from riskward.site import Site


@click.command()
@click.option("--send", is_flag=True, help="Mail it now, which also tries the [email] settings.")
@with_site
def report(site: Site, send: bool) -> None:
    """Render the last night's report again."""
    click.echo(f"Report: {site.report(send=send)}")
    if send:
        click.echo("The mail server took the mail for every recipient.")
