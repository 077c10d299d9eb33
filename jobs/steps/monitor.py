"""Bringing the monitoring views up to date, and raising or clearing the alerts."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cache, partial
from typing import NamedTuple

import polars as pl

from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.baselines import compare_baselines
from riskward.models.monitoring.deliveries import watch_batch, watch_silence
from riskward.models.monitoring.evaluation import quality_table
from riskward.models.monitoring.feature_alerts import earliest_onset
from riskward.models.monitoring.feature_months import feature_months
from riskward.models.monitoring.feature_shifts import FeatureShifts, find_feature_shifts
from riskward.models.monitoring.signals import signals
from riskward.models.monitoring.untested import estimate_untested
from riskward.models.monitoring.verification import verification_weights
from riskward.models.monitoring.watch import Observations, one_for_all_outcomes, watch
from riskward.models.training import cautions
from riskward.types.alert import Alert
from riskward.types.alert_kinds import kinds_raised_by
from riskward.types.branches import Branches, BranchShift
from riskward.types.figures import CHANCE
from riskward.types.monitoring import WATCHED_MONTHS, Checkups, Results, ResultSupply, to_date
from riskward.warehouse.models.earlier import as_scored
from riskward.warehouse.models.store import ServingModel, model_in_service
from riskward.warehouse.monitoring import arrivals
from riskward.warehouse.monitoring.alerts import read_episodes
from riskward.warehouse.monitoring.branches import (
    read_corrections,
    sample_branches,
    save_suspected,
    scorable,
    usable,
)
from riskward.warehouse.monitoring.stages import Stages, find_changes
from riskward.warehouse.working import Warehouse


class Features(NamedTuple):
    """What all outcomes share: samples of the records, and the search for shifts in them."""

    checkups: Checkups
    branches: Branches | None
    find_shifts: Callable[[tuple[BranchShift, ...]], FeatureShifts]
    """It is given a model's corrections, and searches only once for the same ones."""


def monitor(site: OpenSite, night: date, *, for_readers: bool = True) -> None:
    """Run the checks "features", "results" and "silence". It costs little if nothing changed.

    The baselines and the features' months are only `for_readers`: no alert or model rests on them.
    """
    warehouse, feature_kinds = site.warehouse, kinds_raised_by("features")
    with warehouse.transaction():
        kinds = feature_kinds + kinds_raised_by("results")
        standing = [each.alert for each in read_episodes(warehouse.database, None, kinds, date.max)]
        models = {outcome: model_in_service(warehouse, outcome) for outcome in site.outcomes}
        read = partial(_read_features, list(filter(None, models.values())), standing, for_readers)
        features: Features | None = None
        on_features: list[Alert] = []
        for outcome, model in models.items():
            if stages := find_changes(warehouse, outcome, model.model_id if model else None):
                if features:
                    judged = _sum_up(site, stages, for_readers)
                else:
                    with warehouse.beside(read) as reading:
                        judged = _sum_up(site, stages, for_readers)
                    features, months = reading.result()
                    warehouse.database.run("arrivals/save_features", months=months)
                alerts = _watch(site, stages, model, judged, features, standing)
                if model:
                    on_results = [alert for alert in alerts if alert.kind not in feature_kinds]
                    keep_alerts(site, night, outcome, "results", on_results)
            else:
                alerts = [alert for alert in standing if alert.outcome == outcome]
            on_features += [alert for alert in alerts if alert.kind in feature_kinds]
        if features:
            keep_alerts(site, night, None, "features", one_for_all_outcomes(on_features))
        silence = watch_silence(warehouse.database.column("arrivals/load_nights"), night)
        keep_alerts(site, night, None, "silence", silence)


def _read_features(
    models: list[ServingModel], standing: list[Alert], for_readers: bool, warehouse: Warehouse
) -> tuple[Features, pl.DataFrame | None]:
    """Return the features, as far back as any of the models needs, and their monthly summaries."""
    checkups, sizes = arrivals.sample_checkups(warehouse)
    branches, months = None, None
    if not checkups.features.is_empty():
        branches = sample_branches(warehouse)
        if for_readers:
            months = feature_months(checkups).join(sizes, "period", maintain_order="left")
    since = min((earliest_onset(checkups, model) for model in models), default=0)
    search = partial(find_feature_shifts, signals(checkups), branches, standing, since)
    return Features(checkups, branches, cache(search)), months


def _sum_up(site: OpenSite, stages: Stages, for_readers: bool) -> pl.DataFrame:
    """Run one outcome's stages 3 to 10, with the statistics between them. Return those judged."""
    weights = verification_weights(stages.frame("03_strata"))
    estimates = estimate_untested(stages.frame("04_untested"), weights)
    stages.rows("05_summarise", weights=weights, estimates=estimates)

    pooled: dict[str, pl.DataFrame] = {}
    [(is_needed, has_untested)] = stages.rows("06_needs_cross_validation")
    if is_needed:
        bands = stages.frame("07_cross_validation", has_untested=has_untested)
        held_out = stages.frame("08_tally_cross_validation", estimates=estimate_untested(bands))
        pooled["cross-validation"] = held_out
    judged = stages.frame("09_judged_results")
    pooled["results"] = judged.filter("is_recent")
    figures = quality_table(judged.filter(pl.col("period").is_in(stages.changed_months)), pooled)
    stages.rows("10_save_quality", figures=figures, bases=list(pooled))
    if for_readers:
        compare_baselines(site, stages.context["outcome"], is_cross_validated=is_needed)
    return judged


def _watch(
    site: OpenSite,
    stages: Stages,
    model: ServingModel | None,
    judged: pl.DataFrame,
    features: Features,
    standing: list[Alert],
) -> list[Alert]:
    """Run one outcome's remaining stages, with the detectors between them."""
    if model is None:
        stages.rows("14_watermark", onset=None, offset=None)
        return []

    results = Results.of(judged.filter("is_watched"))
    rates = stages.frame("11_daily_rates", periods=WATCHED_MONTHS)
    supply = ResultSupply(*stages.rows("12_result_supply")[0])
    corrections = usable(site.warehouse, read_corrections(site.warehouse, model.outcome))
    shifts = features.find_shifts(tuple(corrections))
    # History has no signal of its own: it drifts by construction as a site ages.
    checkups = as_scored(site.warehouse, features.checkups, model.scorecard.features)
    branches = features.branches and scorable(site.warehouse, features.branches, model)
    observed = Observations(checkups, shifts, results, rates, supply, branches, corrections)
    found = watch(model.outcome, observed, model, standing, site.settings.monitoring)
    stages.rows("13_save_charts", charts=found.charts, shifts=found.shifts)
    if branches:
        save_suspected(site.warehouse, model.outcome, found.in_branches)
    onset, offset = found.suspicion or (None, None)
    stages.rows("14_watermark", onset=None if onset is None else to_date(onset), offset=offset)
    batch = arrivals.latest_batch(site.warehouse, model)
    return [*found.alerts, *question_model(site, model), *watch_batch(batch, model, model.outcome)]


def question_model(site: OpenSite, model: ServingModel) -> Iterator[Alert]:
    """Yield an alert for each reason to doubt the model itself."""
    outcome, terms = model.outcome, model.scorecard.terms
    if model.auc_lower <= CHANCE:
        facts = {"auc": model.auc, "lower": model.auc_lower}
        yield Alert("discrimination", "action", "no_signal", outcome, facts=facts)
    else:
        yield from cautions.question_auc(model.auc, model.scorecard, outcome)
        yield from cautions.question_missingness(
            model.scorecard, outcome, site.warehouse.layout.history
        )
    if model.is_imported:
        return
    database = site.warehouse.database
    [(people, positives, rejected)] = database.rows("models/training_size", model_id=model.model_id)
    parameters = rejected + sum(term.parameters for term in terms)
    yield from cautions.question_sample_size(parameters, people, positives, model.auc, outcome)
