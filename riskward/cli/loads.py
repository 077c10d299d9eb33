"""`ingest` and `loads`."""

from collections.abc import Sequence
from pathlib import Path

import click

from riskward.cli.options import FILES, REASON, SHEET, with_site, within_threads
from riskward.cli.terminal import counted, show_table
from riskward.site import Site
from riskward.types.load import LoadSummary


@click.command()
@click.argument("files", metavar="FILE...", type=FILES, nargs=-1, required=True)
@SHEET
@click.option("--erase-blanks", is_flag=True, help="Let a blank cell erase an earlier value.")
@with_site
@within_threads
def ingest(site: Site, files: tuple[Path, ...], sheet: str | None, erase_blanks: bool) -> None:
    """Load files now, for the next night to score."""
    show_loads(site.ingest(*files, sheet=sheet, erase_blanks=erase_blanks))


@click.group()
def loads() -> None:
    """List the loaded files, read or undo one, or release its held records."""


@loads.command("list")
@with_site
def list_loads(site: Site) -> None:
    """Every file that the site was offered."""
    counts = ["rows", "loaded", "duplicates", "set aside", "issues", "held"]
    show_table(["load", "file", "status", *counts, "reason"], site.loads())


@loads.command()
@click.argument("load_id", type=int)
@REASON
@with_site
def void(site: Site, load_id: int, reason: str | None) -> None:
    """Undo a wrong load."""
    site.void_load(load_id, reason)
    click.echo(f"Load {load_id} is void. The next night rescores the records that it had changed.")


@loads.command()
@click.argument("load_id", type=int)
@click.option("--guard", metavar="NAME", help="Which one, if several stand. Its alert names it.")
@REASON
@with_site
def accept(site: Site, load_id: int, guard: str | None, reason: str | None) -> None:
    """Lift one guard, so that what it held or set aside of a load counts as it is."""
    lifted = site.accept_load(load_id, guard, reason)
    click.echo(f'The guard "{lifted}" is lifted for load {load_id}. The next night scores anew.')


@loads.command()
@click.argument("load_id", type=int)
@click.argument("rows", metavar="[ROW]...", type=int, nargs=-1)
@with_site
def show(site: Site, load_id: int, rows: tuple[int, ...]) -> None:
    """Show rows of a load's file as they were typed, private cells included."""
    cells = site.cells(load_id, *rows)
    show_table(cells.columns, cells.rows())


def show_loads(summaries: Sequence[LoadSummary]) -> None:
    """Print one line on what became of each file."""
    for load in summaries:
        if load.reason:
            click.echo(f"{load.file}: nothing loaded ({load.reason}).")
            continue
        parts = {
            f"{counted(load.rows_loaded or 0, 'row')} loaded": True,
            counted(load.duplicates or 0, "duplicate"): load.duplicates,
            f"{load.rows_set_aside or 0:,} set aside": load.rows_set_aside,
            f"{counted(load.issues, 'issue')} in data_issues": load.issues,
            f"{counted(load.held, 'record')} held (see `riskward status`)": load.held,
        }
        click.echo(f"{load.file}: {', '.join(part for part, is_so in parts.items() if is_so)}.")
