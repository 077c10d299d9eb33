"""The history of models, and the one in service for each outcome."""

from dataclasses import asdict, dataclass

import polars as pl

from riskward.records.model import TrainedModel
from riskward.records.run import Run
from riskward.records.scorecard import Cuts, NumberTerm, Scorecard
from riskward.warehouse.scorecards import read_scorecard, scorecard_rows
from riskward.warehouse.training import Labelled
from riskward.warehouse.working import Warehouse

TRAINING_SETTINGS = ("model", "tiers", "outcomes", "columns")


@dataclass(frozen=True)
class ServingModel:
    outcome: str
    model_id: int
    scorecard: Scorecard
    cuts: Cuts
    follows_settings: bool
    """False once a setting that shapes models has changed."""


def model_in_service(warehouse: Warehouse, outcome: str) -> ServingModel | None:
    """None also when the settings have taken away a feature that the model needs."""
    rows = warehouse.database.rows("models/in_service", outcome=outcome)
    if not rows:
        return None
    [(model_id, medium, high, digest)] = rows
    scorecard = read_scorecard(warehouse.database, model_id)
    features = {(field.name, field.type == "number") for field in warehouse.layout.features}
    if any(
        (term.feature, isinstance(term, NumberTerm)) not in features for term in scorecard.terms
    ):
        return None
    follows_settings = digest == warehouse.settings.digest(*TRAINING_SETTINGS)
    return ServingModel(outcome, model_id, scorecard, Cuts(medium, high), follows_settings)


def store_model(
    warehouse: Warehouse,
    run: Run,
    outcome: str,
    model: TrainedModel,
    labelled: Labelled,
    reason: str,
) -> int:
    model_id: int = warehouse.database.value("models/next_id")
    trained = {
        "record_id": labelled.record_ids,
        "label": labelled.training_set.labels,
        "weight": labelled.training_set.weights,
        "fold": model.folds,
        "held_out_risk": model.held_out_risks,
    }
    bounds = [(feature, *pair) for feature, pair in model.bounds.items()]
    warehouse.database.run(
        "models/store",
        outcome=outcome,
        model_id=model_id,
        method=model.method,
        night=run.night,
        run_id=run.run_id,
        reason=reason,
        training_digest=warehouse.settings.digest(*TRAINING_SETTINGS),
        **asdict(model.validation),
        medium_cut=model.cuts.medium,
        high_cut=model.cuts.high,
        members=list(model.members),
        member_weights=list(model.members.values()),
        selected=list(model.selected),
        left_out=list(model.left_out),
        left_out_reasons=list(model.left_out.values()),
        terms=scorecard_rows(model.scorecard),
        bounds=pl.DataFrame(
            bounds, {"feature": pl.String, "lower": pl.Float64, "upper": pl.Float64}, orient="row"
        ),
        trained=pl.DataFrame(trained),
    )
    return model_id


def put_in_service(warehouse: Warehouse, outcome: str, model_id: int | None) -> None:
    warehouse.database.run("models/put_in_service", outcome=outcome, model_id=model_id)
