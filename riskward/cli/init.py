"""`init`, and what it tells a new user about their files."""

import shlex
from pathlib import Path
from typing import Any

import click

from riskward.cli.alerts import show_alerts
from riskward.cli.loads import show_loads
from riskward.cli.options import FILES, LANGUAGE, column_options
from riskward.cli.terminal import counted, show_table
from riskward.config.vocabulary import NEGATIVE, POSITIVE
from riskward.site import Site
from riskward.types.overview import ColumnOverview, Overview

LEVELS_SHOWN = 4


class TakesManyFiles(click.Command):
    """A command that reads `--from a.csv b.csv` as two options, as a shell's `*` needs."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Repeat `--from` before each of its files."""
        spelled_out: list[str] = []
        for word in args:
            if spelled_out[-2:-1] == ["--from"] and not word.startswith("-"):
                spelled_out.append("--from")
            spelled_out.append(word)
        return super().parse_args(ctx, spelled_out)


@click.command(cls=TakesManyFiles)
@click.argument("folder", metavar="DIR", type=FILES)
@click.option(
    "--from",
    "files",
    metavar="FILE...",
    multiple=True,
    required=True,
    help="The records: files, or the URL of a database, with --table or --query.",
)
@click.option("--query", metavar="SQL", help="With a URL: one SELECT, in place of --table.")
@click.option("--cursor", metavar="COL", help="With a URL: rises when a row is added or changed.")
@column_options
@click.option("--model", metavar="NAME", help="The method, if not the default blend.")
@click.option(
    "--start-from", type=FILES, metavar="FILE", help="Another centre's model, from `models export`."
)
@LANGUAGE
def init(folder: Path, files: tuple[str, ...], outcomes: tuple[str, ...], **options: Any) -> None:
    """Create a site from your files."""

    overview = Site(folder).init(*files, outcome=outcomes, **options)
    show_loads(overview.loads)
    if overview.encodings:
        click.echo(
            f"Text was read as {' and '.join(overview.encodings)}. If a name below looks wrong, "
            "start again with --encoding NAME, such as cp949, shift_jis, big5 or cp1251."
        )
    _show_records(overview)
    _show_columns(overview)
    _show_outcomes(overview)
    if overview.alerts:
        click.echo()
        show_alerts(overview.alerts)
    click.echo(f"\nCorrect anything in {folder / 'riskward.toml'}, then run the first night:")
    click.echo(f"  riskward run --site {shlex.quote(str(folder))}")


def _show_records(overview: Overview) -> None:
    keys = overview.keys
    span = f", {overview.first_date} to {overview.last_date}" if overview.first_date else ""
    people = f" of {counted(overview.people, 'person', 'people')}" if "person" in keys else ""
    click.echo(f"\n{counted(overview.records, 'record')}{people}{span}.")
    for role, name in keys.items():
        click.echo(f'  The {role.replace("_", " ")} column is "{name}".')
    for alias, name in overview.aliases:
        click.echo(f'  "{alias}" is read as "{name}".')
    if "person" not in keys:
        click.echo("  There is no person column. If people come back, name it with --person.")
    if "date" not in keys:
        click.echo("  There is no date column. With one (--date), trends can be watched.")
    if "id" not in keys:
        by = "person and date" if {"person", "date"} <= keys.keys() else "its cells"
        click.echo(f"  There is no id column, so a record is known by {by}.")


def _show_columns(overview: Overview) -> None:
    click.echo()
    show_table(
        ["column", "kind", "missing", "read as", "left out"],
        (
            (column.name, column.kind, _share(column.missing), _reading(column), column.left_out)
            for column in overview.columns
        ),
    )
    if any(column.kind == "private" for column in overview.columns):
        click.echo(
            "A private column is stored, but not used or published unless you change its kind."
        )
    for column in overview.columns:
        if column.question:
            click.echo(f'Check: "{column.name}" {column.question}')


def _share(missing: float | None) -> str | None:
    return None if missing is None else f"{missing:7.1%}"


def _reading(column: ColumnOverview) -> str:
    """Say what was guessed of a column besides its kind."""
    shown = ", ".join(column.levels[:LEVELS_SHOWN])
    more = len(column.levels) - LEVELS_SHOWN
    guesses = (
        column.per_person and "per person",
        column.age_from and f"whole years since {column.age_from}",
        column.unit and f"in {column.unit}",
        f"{shown} and {more} more" if more > 0 else shown,
        column.missing_codes and f"{', '.join(column.missing_codes)} for missing",
    )
    return "; ".join(guess for guess in guesses if isinstance(guess, str) and guess)


def _show_outcomes(overview: Overview) -> None:
    for outcome in overview.outcomes:
        positives, negative = outcome.positives, outcome.negative
        results = positives + outcome.negatives
        share = f" ({positives / results:.1%})" if results else ""
        click.echo(
            f'\nOutcome "{outcome.name}": {positives:,} positive{share}, '
            f"{outcome.negatives:,} negative, {outcome.without_result:,} with no result.\n"
            f"  Positive: {', '.join(outcome.positive)}\n  Negative: {', '.join(negative)}"
        )
        if outcome.within_days:
            click.echo(
                f"  Judged by later values within {outcome.within_days:,} days. Besides these, "
                f"{outcome.still_open:,} windows are still open,\n  and {outcome.already_cases:,} "
                "checkups are of people who were already cases."
            )
        if codes := outcome.not_results:
            click.echo(f"  No result: {', '.join(codes)}. Add any that is one to its list.")
        if len(negative) > 1 and tuple(negative) not in (NEGATIVE, POSITIVE):
            click.echo("  Take off the negatives any that only means that there is no result.")
