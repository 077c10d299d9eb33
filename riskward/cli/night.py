"""`run`, `schedule` and `status`."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

import click

from riskward.cli.options import with_site
from riskward.cli.terminal import counted

if TYPE_CHECKING:
    from riskward.records.run import Night
    from riskward.site import Site


@click.command()
@click.option(
    "--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="The night, if not today."
)
@with_site
def run(site: Site, as_of: datetime | None) -> None:
    """Run one night: load, score, monitor, retrain, publish, report."""
    show_night(site.run(as_of.date() if as_of else None))


@click.command()
@with_site
def schedule(site: Site) -> None:
    """Run the nights until stopped."""
    site.schedule()


@click.command()
@with_site
def status(site: Site) -> None:
    """Show the last night, the next, and the open alerts."""
    night = site.last_night()
    if night is None:
        click.echo("No night has run yet.")
        return
    show_night(night)
    if night.status != "done":
        raise SystemExit(1)


def show_night(night: Night) -> None:
    if night.status == "done":
        click.echo(
            f"Night of {night.night}: {counted(night.files_loaded or 0, 'file')} loaded, "
            f"{counted(night.models_trained or 0, 'model')} trained, "
            f"{counted(night.scores_written or 0, 'score')} written."
        )
    else:
        click.echo(f"Night of {night.night}: {night.status.upper()}. {night.error or ''}")
    for outcome, tiers in night.worklists.items():
        people = ", ".join(f"{tiers.get(tier, 0):,} {tier}" for tier in ("high", "medium", "low"))
        click.echo(f"Worklist for {outcome}: {people}.")
    for alert in night.alerts:
        click.echo(f"{alert.severity.upper()}: {alert.message}")
    click.echo(f"Report: {night.report}")
