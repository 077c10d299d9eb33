"""Reading a stored model: the one in service for an outcome, or any other."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from riskward.types.monitoring import Incumbent, to_day
from riskward.types.scorecard import Bounds, Cuts
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.models.scorecards import read_scorecard
from riskward.warehouse.working import Warehouse

MAX_OUTDATED = 0.05
"""With a larger share of its training records corrected, void or forgotten, a model is replaced."""
MAX_OUTDATED_TO_SERVE = 0.5
"""With a larger share still, its numbers mean nothing, and nobody can keep it in service."""


@dataclass(frozen=True, kw_only=True)
class ServingModel(Incumbent):
    """A stored model, with all that scoring and retraining need to know of it."""

    outcome: str
    model_id: int
    follows_settings: bool
    """False once a setting that shapes models has changed."""
    is_imported: bool
    """Whether its terms were fitted at another centre."""
    has_successor: bool
    """Whether the outcome's newest model is another one, made under today's settings."""
    is_held: bool
    """Whether a rollback keeps it in service."""
    auc_lower: float
    auc_upper: float
    trained_on: date
    is_misdated: bool
    """Whether it was made under a clock that was ahead."""
    is_provisional: bool
    """Whether most of its results were from days that still had others to come."""
    replaced: int | None
    """The model that it took over from, unless a person or the settings decided that."""
    applies_from: date | None
    earlier_model_id: int | None
    """The model for the checkups from before `applies_from`, when a reading shifted."""
    results_seen: int
    """How many results the site had when its terms were fitted."""


def has_models(warehouse: Warehouse) -> bool:
    """Tell whether the site has ever had a model."""
    return bool(warehouse.database.value("site/has_models"))


def model_in_service(warehouse: Warehouse, outcome: str) -> ServingModel | None:
    """Return the outcome's model in service, if there is one that the settings still allow."""
    return read_model(warehouse.database, warehouse.layout, outcome=outcome)


def read_model(
    database: Database, layout: Layout, model_id: int | None = None, *, outcome: str | None = None
) -> ServingModel | None:
    """Return the model with this id, or the one in service for this outcome.

    Return None if there is none, or if the settings have taken away a feature that it needs.
    """
    digest = layout.training_digest
    rows = database.dicts("models/model", model_id=model_id, outcome=outcome, digest=digest)
    if not rows:
        return None
    [row] = rows
    scorecard = read_scorecard(database, row["model_id"])
    allowed = {(field.name, field.type) for field in layout.features}
    if not scorecard.features.items() <= allowed | {(name, "number") for name in layout.history}:
        return None
    onset = row.pop("shift_onset")
    return ServingModel(
        replace(scorecard, history=frozenset(scorecard.features.keys() & layout.history)),
        {name: Bounds(*pair) for name, *pair in row.pop("bounds") or ()},
        Cuts(row.pop("medium_cut"), row.pop("high_cut")),
        learned_through=to_day(row.pop("learned_through")),
        shift_onset=onset and to_day(onset),
        **row,
    )


def usability(
    warehouse: Warehouse, model: ServingModel | None
) -> Literal["usable", "outdated", "void"]:
    """Say whether a model is still usable, by how much of its training data has changed or gone.

    An outdated model serves until it is replaced, and a void one may not serve at all. Also void
    are one that `read_model` could not give, an old challenger, and one made under a wrong clock.
    """
    if model is None or model.is_misdated:
        return "void"
    fields = warehouse.layout.inputs_of(model.scorecard.features)
    which = {"outcome": model.outcome, "model_id": model.model_id}
    share = warehouse.database.value("models/outdated", fields=fields, **which)
    if share > MAX_OUTDATED_TO_SERVE:
        return "void"
    return "outdated" if share > MAX_OUTDATED else "usable"
