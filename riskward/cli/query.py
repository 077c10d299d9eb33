"""The `sql` and `explain` commands."""

import json
import math
from collections.abc import Sequence
from decimal import Decimal

import click

from riskward.cli.options import format_option, with_site
from riskward.cli.terminal import show_table
from riskward.reports.spreadsheet import write_rows
from riskward.site import Site
from riskward.types.explanation import Contribution


@click.command()
@click.argument("query")
@format_option("table", "csv", "json")
@with_site
def sql(site: Site, query: str, form: str) -> None:
    """Query the published warehouse."""
    columns, rows = site.rows(query)
    if form == "table":
        show_table(columns, rows)
    elif form == "csv":
        write_rows(click.open_file("-", "w", encoding="utf-8"), columns, rows)
    else:
        objects = [dict(zip(columns, map(_for_json, row), strict=True)) for row in rows]
        click.echo(json.dumps(objects, ensure_ascii=False, default=str))


def _for_json(cell: object) -> object:
    if isinstance(cell, float | Decimal):
        return float(cell) if math.isfinite(cell) else None
    return cell


@click.command()
@click.argument("record_id")
@with_site
def explain(site: Site, record_id: str) -> None:
    """Show why a record has its risk."""
    for each in site.explain(record_id):
        click.echo(
            f"{each.outcome}: risk {each.risk:.1%}, tier {each.tier} "
            f"(model {each.model_id}, scored {each.scored_on}, coverage {each.coverage:.0%})\n"
        )
        average_risk = 1 / (1 + math.exp(-each.baseline))
        rows = [(f"The average record: risk {average_risk:.1%}", f"{each.baseline:+.3f}")]
        rows += [
            (_in_words(term, each.contributions), f"{term.logit:+.3f}")
            for term in each.contributions
        ]
        total = each.baseline + sum(term.logit for term in each.contributions)
        show_table(["", "logit"], [*rows, (f"This record: risk {each.risk:.1%}", f"{total:+.3f}")])
        click.echo()


def _in_words(term: Contribution, terms: Sequence[Contribution]) -> str:
    from riskward.reports.i18n.translator import Translator

    say = Translator("en")
    direction = (
        "no_effect" if abs(term.logit) < 0.0005 else "raises" if term.logit > 0 else "lowers"
    )
    sides = [each for name in term.features or () for each in terms if each.feature == name]
    if len(sides) == 2:
        first, second = (
            " ".join(filter(None, (side.label, side.value, side.unit)))
            if side.value
            else say("because.lacking", feature=side.label)
            for side in sides
        )
        effect = say(f"because.{direction}")
        return say("because.if_pair", feature=first, value=second, effect=effect)
    form = {term.typical: "if_typical", None: "if_missing"}.get(term.value, "if_given")
    value = " ".join(filter(None, (term.value, term.unit)))
    words = {"feature": term.label, "value": value, "typical": term.typical}
    return say(f"because.{form}", **words, effect=say(f"because.{direction}"))
