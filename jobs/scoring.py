"""Scores for the records that need one."""

from functools import partial

from riskward.jobs.opening import OpenSite
from riskward.models.scoring import score
from riskward.records.run import Run
from riskward.warehouse.model_store import model_in_service
from riskward.warehouse.scores import append_scores


def score_records(site: OpenSite, run: Run, outcome: str) -> None:
    """New and changed records, and those on the worklist whose score is from another model."""
    if model := model_in_service(site.warehouse, outcome):
        with site.warehouse.transaction():
            append_scores(site.warehouse, run, model, partial(score, model.scorecard, model.cuts))
