"""`run`, `schedule`, `status` and `report`."""

import json
import sys
from datetime import datetime
from typing import Any

import click

from riskward.cli.alerts import show_alerts
from riskward.cli.options import DATE, format_option, with_site, within_threads
from riskward.cli.terminal import counted
from riskward.site import Site
from riskward.types.run import Night, Status


@click.command()
@click.option("--as-of", type=DATE, metavar="DATE", help="An earlier night than today's.")
@click.option(
    "--trust-clock", is_flag=True, help="The clock is right, and the site's later dates are wrong."
)
@click.option("--tries-left", type=int, hidden=True)
@with_site
@within_threads
def run(site: Site, as_of: datetime | None, trust_clock: bool, tries_left: int | None) -> None:
    """Run one night: load, score, monitor, retrain, publish, report."""
    from riskward.reports.mail.outbox import Outbox

    night = as_of.date() if as_of else None
    show_night(site.run(night, trust_clock=trust_clock, tries_left=tries_left))
    outbox = Outbox(site.folder.outbox)
    _show_mail(len(outbox.waiting()), outbox.trouble())


@click.command()
@with_site
def schedule(site: Site) -> None:
    """Run the nights until stopped."""
    import logging

    logging.getLogger("riskward").addHandler(logging.StreamHandler(sys.stdout))
    site.schedule()


@click.command()
@format_option("text", "json")
@with_site
def status(site: Site, form: str) -> None:
    """Show the last night, the next, and the open alerts.

    Exits with 1 when a night failed or is overdue, or something would stop the next.
    """
    state = site.status()
    if form == "json":
        click.echo(json.dumps(_as_json(state), ensure_ascii=False, indent=2, default=str))
    else:
        _show_status(state)
    if state.problems:
        raise SystemExit(1)


@click.command()
@click.option("--send", is_flag=True, help="Mail it now, which also tries the [email] settings.")
@with_site
def report(site: Site, send: bool) -> None:
    """Render the last night's report again."""
    click.echo(f"Report: {site.report(send=send)}")
    if send:
        click.echo("The mail server took the mail for every recipient.")


def show_night(night: Night) -> None:
    """Print a night's counts, worklists and alerts, and where its report is."""
    if night.status != "failed":
        click.echo(
            f"Night of {night.night}: {counted(night.files_loaded or 0, 'file')} loaded, "
            f"{counted(night.models_trained or 0, 'model')} trained, "
            f"{counted(night.scores_written or 0, 'score')} written."
        )
    for outcome, tiers in night.worklists.items():
        people = ", ".join(f"{tiers.get(tier, 0):,} {tier}" for tier in ("high", "medium", "low"))
        click.echo(f"Worklist for {outcome}: {people}.")
    show_alerts(night.alerts)
    click.echo(f"Report: {night.report}")


def _show_status(state: Status) -> None:
    for name, problem in state.problems.items():
        click.echo(f"{name.upper()}: {problem}")
    if state.last_night:
        show_night(state.last_night)
    elif "warehouse" not in state.problems:
        click.echo("No night has run yet.")
        show_alerts(state.alerts)
    if state.overrides:
        click.echo(
            f"Since that night: {', '.join(state.overrides)}. The risks, the report and the alerts "
            "of monitoring are still that night's. `riskward run` renews them."
        )
    _show_mail(state.mail_waiting, state.mail_trouble)
    if state.running:
        click.echo(f"The night of {state.running} is running.")
    click.echo(f"Next night: {state.next_night:%Y-%m-%d %H:%M %Z}.")


def _show_mail(waiting: int, trouble: str | None) -> None:
    if waiting:
        mails = counted(waiting, "mail is", "mails are")
        click.echo(f"{mails} waiting, to be tried again. {trouble or ''}".rstrip())


def _as_json(state: Status) -> dict[str, Any]:
    night = state.last_night
    return {
        "ok": not state.problems,
        "problems": state.problems,
        "last_night": night and {name: x for name, x in vars(night).items() if name != "alerts"},
        "overrides": state.overrides,
        "running": state.running,
        "next_night": state.next_night.isoformat(),
        "alerts": [alert._asdict() for alert in state.alerts],
        "mail": {"waiting": state.mail_waiting, "trouble": state.mail_trouble},
    }
