"""Scores for the records that need one."""

from datetime import date
from functools import partial

from riskward.jobs.runtime.open_site import OpenSite
from riskward.models.scorecard.scoring import score
from riskward.types.run import Run
from riskward.warehouse.models.earlier import retire_outdated_scores
from riskward.warehouse.models.scores import append_scores
from riskward.warehouse.models.store import model_in_service, read_model


def score_records(site: OpenSite, run: Run, outcome: str) -> None:
    """Score new and changed records, and those on the worklist whose score is from another model.

    A model that allows for a shifted reading leaves the checkups from before it to the earlier one.
    """
    warehouse, until = site.warehouse, date.max
    model = model_in_service(warehouse, outcome)
    with warehouse.transaction():
        retire_outdated_scores(warehouse, outcome)
        while model:
            earlier, since = None, date.min
            if model.earlier_model_id and model.applies_from:
                earlier = read_model(warehouse.database, warehouse.layout, model.earlier_model_id)
                since = min(model.applies_from, until) if earlier else since
            scorer = partial(score, model.scorecard, model.cuts)
            append_scores(warehouse, run, model, scorer, since, until)
            model, until = earlier, since
