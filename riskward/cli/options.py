"""Options that several commands share."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click

from riskward.errors import RefusedError
from riskward.site import Site

Command = Callable[..., None]

THREAD_VARIABLES = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
DATE = click.DateTime(["%Y-%m-%d"])
FILES = click.Path(path_type=Path)


def _remember_site(ctx: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder:
        ctx.meta["site"] = folder


SITE = click.option(
    "--site",
    type=FILES,
    metavar="DIR",
    expose_value=False,
    callback=_remember_site,
    help="The site's folder, if it is not the current one.",
)
SHEET = click.option(
    "--sheet",
    "--table",
    metavar="NAME",
    multiple=True,
    callback=lambda _context, _option, names: ",".join(names) or None,
    help="A workbook's sheet, or a table in a file of several. May repeat for a database's tables.",
)
OUTCOME = click.option("--outcome", metavar="NAME", help="Which one, if the site has several.")
REASON = click.option("--reason", help="Why, for the audit log. Name no patient in it.")
REPORT = click.option("--report", type=FILES, metavar="FILE", help="Also write one HTML page.")
SUBGROUP = click.option(
    "--subgroup",
    "subgroups",
    metavar="COL",
    multiple=True,
    help="Default: sex and age. May repeat.",
)
LANGUAGE = click.option(
    "--language", type=click.Choice(["en", "zh"]), default="en", help="Of reports. Default: en."
)

# Named as the fields of `ColumnOptions`.
COLUMN_OPTIONS = [
    click.option(
        "--outcome",
        "outcomes",
        metavar="SPEC",
        multiple=True,
        help="The result to predict: COL, COL=VALUE, 'COL=A|B' or 'COL>=NUMBER'. For one in the "
        "future, add 'within 730 days'. May repeat.",
    ),
    click.option("--id", metavar="COL", help="One value per checkup."),
    click.option("--person", metavar="COL", help="The same for all of a person's checkups."),
    click.option("--date", metavar="COL", help="The day of the checkup."),
    click.option("--result-date", metavar="COL", help="The day that the result came."),
    click.option("--branch", metavar="COL", help="Where the checkup was done."),
    click.option("--ignore", metavar="COL", multiple=True, help="Never a feature. May repeat."),
    click.option(
        "--keep", metavar="COL", multiple=True, help="A feature, even if it looks like a leak."
    ),
    SHEET,
    click.option("--encoding", metavar="NAME", help="Of text files, such as cp949 or shift_jis."),
    click.option("--date-format", metavar="FORMAT", help="Settles 03/04/2026, as in %d/%m/%Y."),
    click.option("--decimal", type=click.Choice([".", ","]), help="Settles 1,234."),
    click.option("--test", metavar="COL", help="With one row per test: the test's name."),
    click.option("--value", metavar="COL", help="With one row per test: its value."),
    click.option("--unit", metavar="COL", help="With one row per test: its unit."),
    click.option("--specimen", metavar="COL", help="With one row per test: its specimen."),
]


def format_option(*forms: str) -> Callable[[Command], Command]:
    """Return a `--format` option with these choices, of which the first is the default."""
    return click.option(
        "--format", "form", type=click.Choice(forms), default=forms[0], help=f"Default: {forms[0]}."
    )


def column_options(command: Command) -> Command:
    """Add the options that say which column is which."""
    for option in reversed(COLUMN_OPTIONS):
        command = option(command)
    return command


def with_site(command: Command) -> Command:
    """Add `--site`, and pass the `Site` as the first argument."""

    @SITE
    @wraps(command)
    def on_site(**options: Any) -> None:

        command(Site(click.get_current_context().meta.get("site", ".")), **options)

    return on_site


def within_threads(command: Command) -> Command:
    """Apply `resources.threads` before polars and BLAS are imported and size their pools."""

    @wraps(command)
    def limited(site: Site, **options: Any) -> None:
        from riskward.config.settings import read_settings

        # The command itself says what is wrong with the settings.
        with suppress(RefusedError):
            if threads := read_settings(site.folder.settings).resources.threads:
                os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(threads)))
        command(site, **options)

    return limited


def cleaning_up_if_stopped(command: Command) -> Command:
    """Take SIGTERM for Ctrl-C, so that a scratch copy of people's records is still removed."""

    @wraps(command)
    def stoppable(*arguments: Any, **options: Any) -> None:
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            command(*arguments, **options)
        finally:
            signal.signal(signal.SIGTERM, before)

    return stoppable
