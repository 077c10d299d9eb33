"""The history of models, and the one in service for each outcome."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from riskward.records.model import TrainedModel
from riskward.records.monitoring import Change, Incumbent, Suspicion, to_date, to_day
from riskward.records.run import Run
from riskward.records.scorecard import Cuts, NumberTerm
from riskward.warehouse.database import Database
from riskward.warehouse.layout import Layout
from riskward.warehouse.scorecards import read_bounds, read_scorecard, scorecard_rows
from riskward.warehouse.training import Labelled
from riskward.warehouse.working import Warehouse

MOST_OUTDATED = 0.05
"""With a larger share of its training records corrected, void or forgotten, a model is replaced."""
VOID = 0.5
"""With a larger share still, its numbers mean nothing, and nobody can keep it in service."""


@dataclass(frozen=True, kw_only=True)
class ServingModel(Incumbent):
    outcome: str
    model_id: int
    follows_settings: bool
    """False once a setting that shapes models has changed."""
    held: bool
    auc_lower: float
    results_seen: int
    """How many results the site had when its terms were fitted."""


@dataclass(frozen=True)
class Entry:
    """A model on its way into the history."""

    outcome: str
    model: Incumbent
    change: Change
    reason: str
    results_seen: int
    line: tuple[float, float] = (0.0, 1.0)
    """The intercept and slope that were applied to the logits of the fit, or of the parent."""


def model_in_service(warehouse: Warehouse, outcome: str) -> ServingModel | None:
    return read_serving(warehouse.database, warehouse.layout, outcome)


def read_serving(database: Database, layout: Layout, outcome: str) -> ServingModel | None:
    """None also when the settings have taken away a feature that the model needs."""
    rows = database.dicts("models/in_service", outcome=outcome)
    if not rows:
        return None
    [row] = rows
    scorecard = read_scorecard(database, row["model_id"])
    features = {(field.name, field.type == "number") for field in layout.features}
    if any(
        (term.feature, isinstance(term, NumberTerm)) not in features for term in scorecard.terms
    ):
        return None
    onset = row.pop("shift_onset")
    return ServingModel(
        scorecard,
        read_bounds(database, row["model_id"]),
        Cuts(row.pop("medium_cut"), row.pop("high_cut")),
        learned_through=to_day(row.pop("learned_through")),
        shift_onset=onset and to_day(onset),
        outcome=outcome,
        follows_settings=row.pop("training_digest") == layout.training_digest,
        **row,
    )


def outdated_share(warehouse: Warehouse, serving: ServingModel) -> float:
    """1 for an old challenger, whose records are no longer known."""
    used = {term.feature for term in serving.scorecard.terms}
    fields = [field for field in warehouse.layout.features if field.name in used]
    return float(
        warehouse.database.value("models/outdated", outcome=serving.outcome, fields=fields)
    )


def withdraw(warehouse: Warehouse, outcomes: Sequence[str]) -> None:
    """Take the model out of service and its scores with it, so that the next rescores everyone."""
    warehouse.database.run("models/withdraw", outcomes=list(outcomes))


def retire_former_outcomes(warehouse: Warehouse) -> list[str]:
    """Those that have left the settings."""
    rows = warehouse.database.rows("models/drop_outcomes", kept=warehouse.outcomes)
    if former := [outcome for (outcome,) in rows]:
        withdraw(warehouse, former)
    return former


def has_models(warehouse: Warehouse) -> bool:
    return bool(warehouse.database.value("models/next_id") > 1)


def awaits_a_person(warehouse: Warehouse, serving: ServingModel) -> bool:
    """Whether a newer model than this one has been made under today's settings."""
    [(model_id, digest)] = warehouse.database.rows("models/latest", outcome=serving.outcome)
    return bool(model_id != serving.model_id and digest == warehouse.layout.training_digest)


def overlooks_untested(warehouse: Warehouse, serving: ServingModel) -> bool:
    """Tell whether far more of its time's checkups have gone untested than the model knew of."""
    return bool(warehouse.database.value("models/overlooks_untested", model_id=serving.model_id))


def read_suspicion(warehouse: Warehouse, outcome: str) -> Suspicion | None:
    rows = warehouse.database.rows("models/suspicion", outcome=outcome)
    return next((Suspicion(to_day(onset), offset) for onset, offset in rows), None)


def store_fitted(
    warehouse: Warehouse, run: Run, entry: Entry, fit: TrainedModel, labelled: Labelled
) -> int:
    labels, weights = labelled.training_set.labels, labelled.training_set.weights
    trained = {
        "record_id": labelled.record_ids,
        "label": labels,
        "weight": weights,
        "fold": fit.folds,
        "held_out_risk": fit.held_out_risks,
    }
    bounds = [(feature, *pair) for feature, pair in fit.bounds.items()]
    return _store(
        warehouse,
        "models/store",
        run,
        entry,
        method=fit.method,
        training_digest=warehouse.layout.training_digest,
        **asdict(fit.validation),
        records=len(labels),
        positives=int(labels.sum()),
        prevalence=fit.prevalence,
        tested_share=fit.tested_share,
        differing=list(fit.untested_differ),
        differences=list(fit.untested_differ.values()),
        members=list(fit.members),
        member_weights=list(fit.members.values()),
        selected=list(fit.selected),
        left_out=list(fit.left_out),
        left_out_reasons=list(fit.left_out.values()),
        bounds=pl.DataFrame(
            bounds, {"feature": pl.String, "lower": pl.Float64, "upper": pl.Float64}, orient="row"
        ),
        trained=pl.DataFrame(trained),
    )


def store_corrected(
    warehouse: Warehouse, run: Run, entry: Entry, parent: int, **quality: float | None
) -> int:
    """`quality` is its log loss and its Brier score."""
    return _store(warehouse, "models/store_corrected", run, entry, parent=parent, **quality)


def put_in_service(
    warehouse: Warehouse, outcome: str, model_id: int, *, held: bool = False
) -> None:
    warehouse.database.run("models/put_in_service", outcome=outcome, model_id=model_id, held=held)


def _store(warehouse: Warehouse, template: str, run: Run, entry: Entry, **values: Any) -> int:
    model_id: int = warehouse.database.value("models/next_id")
    model = entry.model
    warehouse.database.run(
        template,
        outcome=entry.outcome,
        model_id=model_id,
        night=run.night,
        run_id=run.run_id,
        change=entry.change,
        reason=entry.reason,
        medium_cut=model.cuts.medium,
        high_cut=model.cuts.high,
        terms=scorecard_rows(model.scorecard),
        intercept=entry.line[0],
        slope=entry.line[1],
        results_seen=entry.results_seen,
        learned_through=to_date(model.learned_through),
        shift_onset=None if model.shift_onset is None else to_date(model.shift_onset),
        shift_results=model.shift_results,
        **values,
    )
    return model_id
