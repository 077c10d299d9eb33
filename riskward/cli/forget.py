"""The `forget` command."""

from contextlib import suppress

import click
from click import format_filename as shown

from riskward.cli.options import REASON, with_site
from riskward.cli.terminal import counted, show_table
from riskward.errors import RefusedError
from riskward.site import Site

REMAINDERS = {
    "rows": "{path} may hold them on line {rows}, which could not be told or taken from other "
    "people's data. Remove what is theirs, or delete the file once the others are loaded.",
    "not_searched": "{path} could not be searched or edited, and may be other people's only copy. "
    "Open it and remove what is theirs, or delete it once the others are loaded.",
    "named": "{path} was named after them, and has rows that do not say whose they are. Open it, "
    "and delete it if it is theirs.",
    "stored_rows": "{path} has a broken or void row, file_row {rows}, with signs of them and of "
    "somebody else. If it is theirs under another id, forget that id too.",
}


@click.command()
@click.argument("ids", metavar="PERSON_ID...", nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@REASON
@with_site
def forget(site: Site, ids: tuple[str, ...], yes: bool, reason: str | None) -> None:
    """Erase people for good, and keep them out of later loads.

    The id of one of their records serves as well.
    """
    if not yes:
        show_table(["id", "person", "records", "latest checkup"], site.look_up(*ids))
        _confirm("Erase them, and delete the backups kept in the site? This cannot be undone.")
    erasure = site.forget(*ids, reason=reason)
    click.echo(f"Erased {counted(erasure.records, 'record')}. Later loads leave them out.")
    for load_id in erasure.unloaded:
        click.echo(f"The set-aside file of load {load_id} held nobody else, and was deleted.")
    for path in erasure.redacted:
        click.echo(f"Their rows were taken out of {shown(path)}. Everybody else's are still there.")
    for path, cause, rows in erasure.remainders:
        numbers = ", ".join(map(str, rows[:20])) + (" and more" if rows[20:] else "")
        click.echo("Not erased: " + REMAINDERS[cause].format(path=shown(path), rows=numbers))
    for name in erasure.stale_targets:
        click.echo(
            f'Not erased: the target "{name}" holds them until a push succeeds. Each night tries '
            "again, and so does `riskward push`."
        )
    click.echo(
        "Out of reach, and yours to erase: your own backups and exports, and any copy of a "
        "worklist or of the warehouse. A client that is connected sees them until it reconnects."
    )
    for path in erasure.unreached:
        click.echo(f"This file is not riskward's to delete, and may hold them: {shown(path)}")


def _confirm(question: str) -> None:
    with suppress(click.Abort):
        if click.confirm(question):
            return
    raise RefusedError("Nobody was forgotten. Answer y, or pass --yes.")
