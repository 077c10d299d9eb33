"""Corrections for single branches, which are laid over whatever model retraining chooses.

Retraining sees the readings with the shifts undone, and a model without the corrections. So one
branch's analyser moves nobody else's risk, and its correction outlasts every refit.
"""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self, cast

import numpy as np
import polars as pl

from riskward.jobs.runtime.open_site import OpenSite
from riskward.models.monitoring.branch_readings import measure, undo
from riskward.models.scorecard.scoring import predict
from riskward.models.updating.branch_corrections import corrected, differ, revise, with_effects
from riskward.reports.i18n.translator import Translator
from riskward.types.branches import Branches, BranchShift
from riskward.types.model import Untested
from riskward.types.monitoring import Change, Results, to_date
from riskward.types.run import Run
from riskward.warehouse.models.earlier import with_history
from riskward.warehouse.models.saving import NewModel, save_model
from riskward.warehouse.models.store import ServingModel, read_model
from riskward.warehouse.models.stored_models import find_model
from riskward.warehouse.models.training_data import WeightedResults
from riskward.warehouse.monitoring import branches as stored


@dataclass(frozen=True)
class Corrections:
    """The shifted readings that an outcome's next model is to allow for."""

    site: OpenSite
    shifts: list[BranchShift]
    branches: Branches | None = None
    have_changed: bool = False

    @classmethod
    def standing(cls, site: OpenSite, outcome: str) -> Self:
        """Return those of the model in service, as far as the records still show them."""
        shifts = stored.usable(site.warehouse, stored.read_corrections(site.warehouse, outcome))
        branches = stored.sample_branches(site.warehouse) if shifts else None
        return cls(site, measure(shifts, branches), branches) if branches else cls(site, [])

    @classmethod
    def revised(cls, site: OpenSite, model: ServingModel, results: WeightedResults) -> Self:
        """Weigh the standing and the suspected ones against the results. `model` has none."""
        warehouse, outcome = site.warehouse, model.outcome
        standing = stored.usable(warehouse, stored.read_corrections(warehouse, outcome))
        suspected = stored.usable(warehouse, stored.read_suspected(warehouse, outcome))
        branches = stored.sample_branches(warehouse) if standing or suspected else None
        if not (branches and branches.feature):
            return cls(site, [])
        used, names = model.scorecard.features, results.features[branches.feature]
        features = with_history(warehouse, results.features, results.keys["record"], used)
        judged = Results.of(results.keys.with_columns(predict(model, features)["logit"]))
        branches = stored.scorable(warehouse, branches, model)
        shifts = revise(standing, suspected, branches, model, judged, names)
        return cls(site, shifts, branches, differ(standing, shifts))

    def undo_results(self, results: WeightedResults) -> WeightedResults:
        """Return the results with the readings that they would have had."""
        if not self.shifts:
            return results
        days = results.keys["day" if "day" in results.keys else "date"].cast(pl.Int64).fill_null(0)
        return replace(results, features=self._undo(results.features, days.to_numpy()))

    def undo_untested(self, untested: Untested | None) -> Untested | None:
        """Return the untested with the readings that they would have had."""
        return untested and replace(untested, features=self._undo(untested.features, untested.days))

    def lay_over(self, run: Run, model_id: int, results_seen: int, *, is_new: bool = True) -> int:
        """Store a model with the corrections, and return its id. `is_new` says if the one given is.

        Each onset gets a model of its own, which leaves the checkups before it to the last.
        """
        if not self.branches or (is_new and not self.shifts):
            return model_id
        warehouse, say = self.site.warehouse, Translator(self.site.settings.language)
        model, row = _read(self.site, model_id), find_model(warehouse.database, model_id)
        shifts = with_effects(self.shifts, stored.scorable(warehouse, self.branches, model), model)
        new = NewModel(model.outcome, model, "intercept", "", results_seen)
        new = replace(new, is_provisional=model.is_provisional)
        if is_new:
            new = replace(new, change=cast(Change, row.change), reason=row.reason)
        quality = {"log_loss": row.log_loss, "brier": row.brier}
        if not shifts and not is_new:
            new = replace(new, reason=say("why.branch_dropped"), applies_from=model.applies_from)
            new = replace(new, earlier_model_id=model.earlier_model_id)
            return save_model(warehouse, run, new, model.model_id, **quality)
        for start in sorted(
            {max(to_date(s.onset), model.applies_from or date.min) for s in shifts}
        ):
            begun = [shift for shift in shifts if to_date(shift.onset) <= start]
            names = sorted({shift.branch for shift in begun})
            step = replace(
                new,
                model=replace(model, scorecard=corrected(model.scorecard, begun, self.branches)),
                reason=say.sentences(new.reason, say("why.branch", names=names, count=len(names))),
                applies_from=start,
                earlier_model_id=model_id,
            )
            model_id = save_model(warehouse, run, step, model.model_id, **quality)
            stored.save_corrections(warehouse, model.outcome, model_id, begun)
        return model_id

    def _undo(self, features: pl.DataFrame, days: np.ndarray) -> pl.DataFrame:
        if not (self.branches and self.branches.feature):
            return features
        return undo(features, days, features[self.branches.feature], self.shifts)


def uncorrected(site: OpenSite, model: ServingModel) -> ServingModel:
    """Return the model that this one's corrections were laid over, or itself if it has none."""
    while model.earlier_model_id and stored.read_corrections(
        site.warehouse, model.outcome, model.model_id
    ):
        model = _read(site, model.earlier_model_id)
    return model


def _read(site: OpenSite, model_id: int) -> ServingModel:
    model = read_model(site.warehouse.database, site.warehouse.layout, model_id)
    assert model is not None
    return model
