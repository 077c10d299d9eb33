"""`backup` and `restore`."""

from pathlib import Path

import click
from click import format_filename as shown

from riskward.cli.options import FILES, with_site
from riskward.cli.terminal import counted
from riskward.site import Site


@click.command()
@click.argument("destination", metavar="[FILE_OR_DIR]", type=FILES, required=False)
@with_site
def backup(site: Site, destination: Path | None) -> None:
    """Write the whole site to one verified archive.

    It waits for a night that is running.
    """
    path = site.backup(destination)
    click.echo(f"Wrote and verified {shown(path)} ({path.stat().st_size / 1e6:,.1f} MB).")
    if destination is None:
        click.echo("It is on the site's own disk. Copy it to another, or name one next time.")


@click.command()
@click.argument("archive", metavar="FILE", type=FILES)
@click.option("--replace", is_flag=True, help="In place of the site that is there.")
@with_site
def restore(site: Site, archive: Path, replace: bool) -> None:
    """Bring a site back from a backup."""
    replaced = site.restore(archive, replace=replace)
    night = site.last_night()
    since = f"the night of {night.night}" if night else "before its first night"
    click.echo(f"Restored {shown(site.folder.root)}, as of {since}.")
    if replaced:
        click.echo(f"What was there is kept in {shown(replaced)}.")
    if replace:
        click.echo(
            "Send again any file that was loaded since the backup with `ingest`, or that has had "
            "its time in the archive. Repeat any `mark`, and any other decision made since, such "
            "as `loads void` or `alerts ack`."
        )
    if waiting := sum(path.is_file() for path in site.folder.inbox.rglob("*")):
        click.echo(f"The next night loads the {counted(waiting, 'file')} in the inbox.")
