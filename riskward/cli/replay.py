"""The `replay` command."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path

import click

from riskward.cli.options import DATE, FILES, with_site
from riskward.cli.terminal import counted, fixed, show_table
from riskward.site import Site
from riskward.types.replay import ASSUMED_LAG

COLUMNS = ("outcome", "month", "records", "prevalence", "observed/expected", "auc", "log loss")


@click.command()
@click.option(
    "--start",
    type=DATE,
    metavar="DATE",
    help="The first night. By default a year in, or a third of a shorter history.",
)
@click.option(
    "--every",
    type=click.IntRange(1, 3660),
    metavar="DAYS",
    help="Between nights. By default, for about 12 nights, and at most 30.",
)
@click.option(
    "--lag",
    type=click.IntRange(0, 3660),
    default=ASSUMED_LAG,
    show_default=True,
    metavar="DAYS",
    help="From a checkup to its result, where the result has no date.",
)
@click.option("--keep", type=FILES, metavar="DIR", help="Keep the scratch site here, to query.")
@with_site
def replay(
    site: Site, start: datetime | None, every: int | None, lag: int, keep: Path | None
) -> None:
    """Show what the nights would have made of the history."""
    played = site.replay(
        start=start.date() if start else None, every=every, lag=lag, keep=keep, progress=_progress
    )
    nights = played.nights
    click.echo(f"Replayed {counted(len(nights), 'night')}, from {nights[0]} to {nights[-1]}.")
    if played.assumed_lag is not None:
        days = counted(played.assumed_lag, "day")
        click.echo(f"A result without a date is assumed to come {days} after its checkup (--lag).")
    click.echo()
    show_table(("night", "outcome", "event", "cleared", "detail"), played.events)
    if played.months:
        click.echo()
        rows = ([fixed(x, 4) if isinstance(x, float) else x for x in row] for row in played.months)
        show_table((*COLUMNS, "first model's"), rows)
    for each in played.overall:
        click.echo(
            f"\nOn {counted(each.results, 'later result')} for {each.outcome}, the log loss is "
            f"{each.log_loss:.4f} with retraining, and {each.frozen_log_loss:.4f} with the first "
            "model left frozen."
        )


def _progress(nights: Sequence[date]) -> Iterable[date]:
    from tqdm import tqdm

    return tqdm(nights, unit="night", leave=False, disable=None)
