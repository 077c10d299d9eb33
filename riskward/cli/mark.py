"""The `mark` command."""

import click

from riskward.cli.options import with_site
from riskward.cli.terminal import counted
from riskward.site import Site


@click.command()
@click.argument("record_ids", metavar="RECORD_ID...", nargs=-1, required=True)
@click.option("--status", help="contacted, booked, declined or unreachable, in either language.")
@click.option("--note", help="Shown in the worklist's file, and nowhere else.")
@click.option("--outcome", help="Only on this outcome's list. By default, on each that has them.")
@with_site
def mark(
    site: Site,
    record_ids: tuple[str, ...],
    status: str | None,
    note: str | None,
    outcome: str | None,
) -> None:
    """Say what was done about people on the worklist."""
    load_id = site.mark(*record_ids, status=status, note=note, outcome=outcome)
    click.echo(
        f"Marked {counted(len(set(record_ids)), 'record')}. "
        f"To undo it: riskward loads void {load_id}"
    )
