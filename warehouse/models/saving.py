"""Adding a model to the history: a fitted one, or a correction of the one in service."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

import polars as pl

from riskward.types.model import TrainedModel
from riskward.types.monitoring import Change, Incumbent, to_date
from riskward.types.run import Run
from riskward.warehouse.models.scorecards import scorecard_rows
from riskward.warehouse.models.training_data import TrainingData
from riskward.warehouse.working import Warehouse

BOUNDS_SCHEMA = {"feature": pl.String, "lower": pl.Float64, "upper": pl.Float64}


@dataclass(frozen=True)
class NewModel:
    """A model on its way into the history."""

    outcome: str
    model: Incumbent
    change: Change
    reason: str
    results_seen: int
    intercept: float = 0.0
    slope: float = 1.0
    """With the intercept, what was applied to the logits of the fit, or of the parent."""
    applies_from: date | None = None
    earlier_model_id: int | None = None
    is_provisional: bool = False


def save_fitted(
    warehouse: Warehouse, run: Run, new: NewModel, fit: TrainedModel, data: TrainingData
) -> int:
    """Store a fitted model with the list of its training records, and return its id."""
    trained = {
        "record_id": data.record_ids,
        "label": data.training_set.labels,
        "weight": data.training_set.weights,
        "fold": fit.folds,
        "held_out_risk": fit.held_out_risks,
    }
    return save_model(
        warehouse,
        run,
        new,
        parent=None,
        trained=pl.DataFrame(trained),
        method=fit.method,
        training_digest=warehouse.layout.training_digest,
        **asdict(fit.validation),
        records=len(data.record_ids),
        positives=int(data.training_set.labels.sum()),
        prevalence=fit.prevalence,
        tested_share=fit.tested_share,
        differing=list(fit.untested_differ),
        differences=list(fit.untested_differ.values()),
        members=list(fit.members),
        member_weights=list(fit.members.values()),
        selected=list(fit.selected),
        left_out=list(fit.left_out),
        left_out_reasons=list(fit.left_out.values()),
    )


def save_model(
    warehouse: Warehouse, run: Run, new: NewModel, parent: int | None, **columns: Any
) -> int:
    """Store a model and return its id. A `parent`'s correction needs only log_loss and brier."""
    model = new.model
    bounds = [(feature, *pair) for feature, pair in model.bounds.items()]
    model_id: int = warehouse.database.value(
        "models/save",
        parent=parent,
        night=run.night,
        run_id=run.run_id,
        medium_cut=model.cuts.medium,
        high_cut=model.cuts.high,
        terms=scorecard_rows(model.scorecard),
        bounds=pl.DataFrame(bounds, BOUNDS_SCHEMA, orient="row"),
        learned_through=to_date(model.learned_through),
        shift_onset=None if model.shift_onset is None else to_date(model.shift_onset),
        shift_results=model.shift_results,
        **vars(new),
        **columns,
    )
    return model_id
