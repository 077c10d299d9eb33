"""The `models` commands."""

from collections.abc import Sequence
from pathlib import Path

import click

from riskward.cli.options import FILES, OUTCOME, REASON, with_site
from riskward.cli.terminal import fixed, show_table
from riskward.site import Site
from riskward.types.stored_model import StoredModel

MODEL = click.argument("model_id", type=int, required=False)
LATEST_REJECTED = 3


@click.group()
def models() -> None:
    """List the models, look at one, or choose the one in service."""


@models.command("list")
@click.option("--all", "everything", is_flag=True, help="With every rejected challenger.")
@with_site
def list_models(site: Site, everything: bool) -> None:
    """List each model, and why it was or was not put in service."""
    history = site.models()
    rejected = [model for model in history if model.status == "rejected"]
    hidden = set() if everything else {model.model_id for model in rejected[:-LATEST_REJECTED]}
    show_table(
        ("model", "outcome", "trained", "change", "status", "records", "auc", "log loss", "reason"),
        (_row(model) for model in history if model.model_id not in hidden),
    )
    if hidden:
        click.echo(f"Earlier challengers that were rejected: {len(hidden)}. See them with --all.")


@models.command()
@MODEL
@OUTCOME
@with_site
def show(site: Site, model_id: int | None, outcome: str | None) -> None:
    """Show a model's quality, cuts, members and features: by default, the one in service."""
    model = site.model(model_id, outcome=outcome)
    origin = model.method
    if model.base_model_id != model.model_id:
        origin += f" (model {model.base_model_id} with a new {model.change})"
    click.echo(
        f"Model {model.model_id} for {model.outcome}: {origin}, {model.status}.\n"
        f"Made on {model.trained_on}. {model.reason}\n"
        f"Trained on {model.records:,} records, {model.positives:,} of them positive.\n"
        f"On unseen records: AUC {model.auc:.3f} ({model.auc_lower:.3f} to {model.auc_upper:.3f}), "
        f"log loss {model.log_loss:.4f}, Brier {model.brier:.4f}.\n"
        f"The medium tier starts at a risk of {model.medium_cut:.1%}, high at {model.high_cut:.1%}."
    )
    if model.untested_differ:
        click.echo(
            f"Only {model.tested_share:.0%} were tested, and the rest differ in "
            f"{', '.join(model.untested_differ)}. The cuts and figures are estimated for everyone."
        )
    if model.applies_from:
        click.echo(
            f"It allows for a reading that shifted on {model.applies_from}. "
            f"Model {model.earlier_model_id} scores the checkups from before."
        )
    order = {feature: place for place, feature in enumerate(model.selected, 1)}
    tables: dict[tuple[str, ...], Sequence[Sequence[object]]] = {
        ("member", "weight"): [(name, fixed(each, 3)) for name, each in model.members.items()],
        ("feature", "importance", "selected"): [
            (name, fixed(each, 3), order.get(name)) for name, each in model.importances.items()
        ],
        ("left out", "why"): list(model.left_out.items()),
    }
    for columns, rows in tables.items():
        if rows:
            click.echo()
            show_table(columns, rows)


@models.command()
@click.argument("model_id", type=int)
@REASON
@with_site
def promote(site: Site, model_id: int, reason: str | None) -> None:
    """Put a model in service and rescore the worklist. This ends a rollback."""
    model = site.promote(model_id, reason=reason)
    click.echo(f"Model {model.model_id} is in service for {model.outcome}.")


@models.command()
@MODEL
@OUTCOME
@REASON
@with_site
def rollback(site: Site, model_id: int | None, outcome: str | None, reason: str | None) -> None:
    """Go back to a model, by default the one that served before, and hold it there."""
    model = site.rollback(model_id, outcome=outcome, reason=reason)
    click.echo(
        f"Model {model.model_id} is in service for {model.outcome}. "
        "No night will replace it until you run `riskward models release`."
    )


@models.command()
@OUTCOME
@REASON
@with_site
def release(site: Site, outcome: str | None, reason: str | None) -> None:
    """End a rollback, so that a better model may be promoted again."""
    model = site.release(outcome=outcome, reason=reason)
    click.echo(f"Model {model.model_id} is released. The next results may replace it.")


@models.command()
@MODEL
@click.option("--out", type=FILES, metavar="FILE", required=True, help="Such as model.json.")
@OUTCOME
@with_site
def export(site: Site, model_id: int | None, out: Path, outcome: str | None) -> None:
    """Write a model as JSON for another centre: by default, the one in service."""
    model = site.export_model(out, model_id, outcome=outcome)
    click.echo(f"Model {model.model_id} for {model.outcome} is written to {out}.")


def _row(model: StoredModel) -> tuple[object, ...]:
    about = model.model_id, model.outcome, model.trained_on, model.change, model.status
    return *about, model.records, fixed(model.auc, 3), fixed(model.log_loss, 4), model.reason
