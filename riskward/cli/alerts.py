"""The `alerts` commands."""

from collections.abc import Sequence

import click

from riskward.cli.options import with_site
from riskward.cli.terminal import show_table
from riskward.site import Site
from riskward.types.run import OpenAlert


@click.group()
def alerts() -> None:
    """List the open alerts, or acknowledge one."""


@alerts.command("list")
@click.option("--all", "everything", is_flag=True, help="With those acknowledged or cleared.")
@with_site
def list_alerts(site: Site, everything: bool) -> None:
    """List what needs attention, actions first."""
    rows = [
        (each.alert_id, each.severity, each.state, each.raised_on, each.outcome, each.message)
        for each in site.alerts(past=everything)
    ]
    if rows:
        show_table(("alert", "severity", "state", "raised", "outcome", "message"), rows)
    else:
        click.echo("No alert has been raised." if everything else "No alert is open.")


@alerts.command()
@click.argument("alert_id", type=int)
@click.option("--reason", required=True, help="What was found or done. Kept with the alert.")
@with_site
def ack(site: Site, alert_id: int, reason: str) -> None:
    """Take an alert off the reports. It comes back only if it gets worse."""
    site.acknowledge(alert_id, reason)
    click.echo(f"Alert {alert_id} is acknowledged.")


def show_alerts(alerts: Sequence[OpenAlert]) -> None:
    """Print each alert on a line, after its severity."""
    for alert in alerts:
        click.echo(f"{alert.severity.upper()}: {alert.message}")
