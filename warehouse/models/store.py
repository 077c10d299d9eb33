"""The history of models, and the one in service for each outcome."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from riskward.types.figures import Estimate
from riskward.types.model import TrainedModel
from riskward.types.monitoring import Change, Incumbent, SuspectedOffset, to_date, to_day
from riskward.types.run import Run
from riskward.types.scorecard import Bounds, Cuts
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.models.scorecards import read_scorecard, scorecard_rows
from riskward.warehouse.models.training_data import TrainingData
from riskward.warehouse.working import Warehouse

MAX_OUTDATED = 0.05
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

    @property
    def auc_interval(self) -> Estimate:
        """Its cross-validated AUC."""
        return Estimate(self.auc, self.auc_lower, self.auc_upper)


class Waiting(NamedTuple):
    """An update that was too large to go into service by itself."""

    model_id: int
    is_correction: bool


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
    applies_from: date | None = None
    earlier_model_id: int | None = None
    is_provisional: bool = False


def model_in_service(warehouse: Warehouse, outcome: str) -> ServingModel | None:
    return read_serving(warehouse.database, warehouse.layout, outcome)


def read_serving(database: Database, layout: Layout, outcome: str) -> ServingModel | None:
    """Return the model in service, if there is one that `read_model` can give."""
    model_id = database.value("models/in_service", outcome=outcome)
    return None if model_id is None else read_model(database, layout, model_id)


def read_model(database: Database, layout: Layout, model_id: int) -> ServingModel | None:
    """Return a stored model, or None if the settings have taken away a feature that it needs."""
    [row] = database.dicts("models/model", model_id=model_id)
    scorecard = read_scorecard(database, row["model_id"])
    if not scorecard.features.items() <= {(field.name, field.type) for field in layout.features}:
        return None
    onset = row.pop("shift_onset")
    return ServingModel(
        scorecard,
        {name: Bounds(*pair) for name, *pair in row.pop("bounds") or ()},
        Cuts(row.pop("medium_cut"), row.pop("high_cut")),
        learned_through=to_day(row.pop("learned_through")),
        shift_onset=onset and to_day(onset),
        follows_settings=row.pop("training_digest") == layout.training_digest,
        **row,
    )


def outdated_share(warehouse: Warehouse, serving: ServingModel) -> float:
    """Return the share of what a model learned from that has since changed or gone.

    It is 1 for an old challenger, whose records are no longer known, and under a wrong clock.
    """
    used = serving.scorecard.features
    fields = [field for field in warehouse.layout.features if field.name in used]
    return float(
        warehouse.database.value(
            "models/outdated", outcome=serving.outcome, model_id=serving.model_id, fields=fields
        )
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


def read_waiting(warehouse: Warehouse, outcome: str) -> Waiting | None:
    """Return the update that the last check keeps waiting, if there is one."""
    rows = warehouse.database.rows("models/waiting", outcome=outcome)
    return next((Waiting(*row) for row in rows), None)


def set_waiting(warehouse: Warehouse, outcome: str, model_id: int | None, remark: str = "") -> None:
    """Note which update, if any, is too large, and add a remark to its reason."""
    warehouse.database.run("models/set_waiting", outcome=outcome, model_id=model_id, remark=remark)


def undo_misdated(warehouse: Warehouse, serving: ServingModel) -> ServingModel:
    """Go back to the model that served before the clock was wrong, and return it.

    If none can, the misdated one is returned, which counts as void.
    """
    model: ServingModel | None = serving
    while model and model.is_misdated and model.replaced:
        model = read_model(warehouse.database, warehouse.layout, model.replaced)
    if model is None or model.is_misdated:
        return serving
    warehouse.database.run("models/discard_misdated", outcome=model.outcome)
    put_in_service(warehouse, model.outcome, model.model_id, replaced=model.replaced)
    return model


def overlooks_untested(warehouse: Warehouse, serving: ServingModel) -> bool:
    """Tell whether far more of its time's checkups have gone untested than the model knew of."""
    return bool(warehouse.database.value("models/overlooks_untested", model_id=serving.model_id))


def read_suspected_offset(warehouse: Warehouse, outcome: str) -> SuspectedOffset | None:
    rows = warehouse.database.rows("models/suspicion", outcome=outcome)
    return next((SuspectedOffset(to_day(onset), offset) for onset, offset in rows), None)


def store_fitted(
    warehouse: Warehouse, run: Run, entry: Entry, fit: TrainedModel, labelled: TrainingData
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
    warehouse: Warehouse,
    outcome: str,
    model_id: int,
    *,
    held: bool = False,
    replaced: int | None = None,
) -> None:
    """Make this the outcome's model. `replaced` is the one before, if the night decided alone."""
    warehouse.database.run(
        "models/put_in_service", outcome=outcome, model_id=model_id, held=held, replaced=replaced
    )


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
        applies_from=entry.applies_from,
        earlier_model_id=entry.earlier_model_id,
        is_provisional=entry.is_provisional,
        **values,
    )
    return model_id
