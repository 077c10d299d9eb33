"""From the warehouse's results to a stored model: from scratch, or against the one in service."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.model import MIN_PER_CLASS
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.branches import Corrections, uncorrected
from riskward.jobs.steps.earlier import add_history
from riskward.jobs.steps.leaks import leaks_among
from riskward.models.metrics.logistic import logit
from riskward.models.monitoring.evaluation import evaluate
from riskward.models.preprocessing.pruning import check_preferred
from riskward.models.scorecard.scoring import predict
from riskward.models.training.train import train
from riskward.models.updating.challenger import History
from riskward.models.updating.choice import Update, choose_update, is_worth_a_fit
from riskward.reports.i18n.translator import Translator
from riskward.types.alert import Alert
from riskward.types.branches import BranchShift
from riskward.types.figures import Estimate
from riskward.types.model import TrainedModel, Untested
from riskward.types.monitoring import Change, Incumbent, Results, to_date, to_day
from riskward.types.run import Run
from riskward.warehouse.models import training_data
from riskward.warehouse.models.earlier import with_history
from riskward.warehouse.models.saving import NewModel, save_fitted, save_model
from riskward.warehouse.models.store import ServingModel
from riskward.warehouse.models.training_data import ResultCounts, TrainingData, WeightedResults
from riskward.warehouse.working import Warehouse


class Candidate(NamedTuple):
    """A stored model that is fit to replace the one in service."""

    model_id: int
    newest_auc: Estimate | None = None
    """Its AUC on the results that decided for it, which it had not seen."""


def fit_from_scratch(
    site: OpenSite, run: Run, outcome: str, why: str, counts: ResultCounts, needs_approval: bool
) -> Candidate | None:
    """Fit a model with no contest. With too few results there is none, and an alert says so.

    A site that has had a model may have let it decide who was tested, so results are weighted.
    """
    warehouse, has_had_one = site.warehouse, counts.seen is not None
    results = training_data.read_weighted_results(warehouse, outcome) if has_had_one else None
    if results is None or min(results.people) < MIN_PER_CLASS:
        results = training_data.read_all_results(warehouse, counts)
    if min(results.people) < MIN_PER_CLASS:
        positives, negatives = results.people
        facts = {"needed": MIN_PER_CLASS, "positives": positives, "negatives": negatives}
        alert = Alert("too_few_results", "action", "too_few_to_train", outcome, facts=facts)
        keep_alerts(site, run.night, outcome, "training", [alert])
        return None
    corrections = Corrections.standing(site, outcome)
    data = training_data.to_training_data(warehouse, corrections.undo_results(results))
    untested = training_data.read_untested(warehouse, results, counts)
    untested = corrections.undo_untested(untested)
    leaking = leaks_among(site, outcome, data.training_set, run.night)
    fit = _fit(site, data, untested, leaking, corrections.shifts)
    days = data.checkup_dates.cast(pl.Int64).drop_nulls().to_numpy()
    through = min(int(days.max()), to_day(run.night)) if len(days) else to_day(run.night)
    change: Change = "refit" if has_had_one else "first"
    reason = _reason(site, "unusable" if has_had_one and why == "first" else why, needs_approval)
    new = NewModel(outcome, Incumbent.of(fit, through), change, reason, counts.results)
    new = replace(new, is_provisional=len(results.keys) > 2 * counts.complete)
    model_id = save_fitted(warehouse, run, new, fit, data)
    return Candidate(corrections.lay_over(run, model_id, counts.results))


def challenge(
    site: OpenSite, run: Run, serving: ServingModel, counts: ResultCounts, needs_approval: bool
) -> Candidate | None:
    """Return a better model than the one in service, if any. A challenger is stored either way."""
    results = training_data.read_weighted_results(site.warehouse, serving.outcome)
    if min(results.people) < MIN_PER_CLASS:
        return None
    plain = uncorrected(site, serving)
    corrections = Corrections.revised(site, plain, results)
    # Under the id in service, which is to go on scoring the checkups from before a new shift.
    rival = replace(plain, model_id=serving.model_id)
    candidate = _contest(site, run, rival, results, corrections, counts, needs_approval)
    if candidate or not corrections.have_changed:
        return candidate
    return Candidate(corrections.lay_over(run, plain.model_id, counts.complete, is_new=False))


def _contest(
    site: OpenSite,
    run: Run,
    serving: ServingModel,
    results: WeightedResults,
    corrections: Corrections,
    counts: ResultCounts,
    needs_approval: bool,
) -> Candidate | None:
    """Weigh the updates for the whole site, on the readings without any branch's shift."""
    warehouse, outcome, shifts = site.warehouse, serving.outcome, corrections.shifts
    results = corrections.undo_results(results)
    everything = results.without_bounds()
    history = History(
        _out_of_sample(warehouse, results, serving, shifts),
        results.keys["record"],
        everything.features,
        everything.persons,
        counts.complete - serving.results_seen,
        training_data.records_a_day(warehouse),
        widen=partial(with_history, warehouse, shifts=shifts),
    )
    suspected = training_data.read_suspected_offset(warehouse, outcome)
    if not is_worth_a_fit(history, serving, suspected, counts.complete - (counts.seen or 0)):
        return None
    leaking = leaks_among(site, outcome, everything, run.night)
    if any(f.name in leaking for f in warehouse.layout.inputs_of(serving.scorecard.features)):
        return fit_from_scratch(site, run, outcome, "leak", counts, needs_approval)
    untested = training_data.read_untested(warehouse, results, counts)
    untested = corrections.undo_untested(untested)
    history = replace(history, untested=untested)

    fits: dict[tuple[int, int], tuple[TrainedModel, TrainingData]] = {}

    def fit(part: slice) -> TrainedModel:
        first_day = int(history.results.days[part.start])
        others = untested.since(first_day) if untested and part.start else untested
        data = training_data.to_training_data(warehouse, results[part])
        trained = _fit(site, data, others, leaking, shifts)
        fits[part.start, part.stop] = trained, data
        # A fit has its records in the order of their ids, and the history in that of their days.
        places = results[part].keys["record"].arg_sort().arg_sort().to_numpy()
        return replace(trained, held_out_risks=trained.held_out_risks[places])

    update = choose_update(history, serving, suspected, fit, site.settings.tiers)
    new = _new_model(site, update, serving, counts.complete, needs_approval)
    figures = evaluate(update.judged) if update.change != "keep" else {}
    if update.change in ("intercept", "slope"):
        quality = {name: figures[name] for name in ("log_loss", "brier")}
        model_id = save_model(warehouse, run, new, serving.model_id, **quality)
    else:
        trained, data = fits[update.trained_on.start, update.trained_on.stop]
        model_id = save_fitted(warehouse, run, new, trained, data)
    value, lower, upper = (figures.get(f"auc{end}") for end in ("", "_lower", "_upper"))
    auc = Estimate(value, lower, upper) if value and lower and upper else None
    if update.change == "keep":
        return None
    return Candidate(corrections.lay_over(run, model_id, counts.complete), auc)


def _new_model(
    site: OpenSite, update: Update, serving: ServingModel, results_seen: int, needs_approval: bool
) -> NewModel:
    must_wait = needs_approval and update.change != "keep"
    why = _reason(site, update.why, must_wait, **update.comparison._asdict())
    # Checkups from before a reading shifted stay with the model that was right for them.
    since, earlier = serving.applies_from, serving.earlier_model_id
    if update.reading_shifted is not None:
        since, earlier = to_date(update.reading_shifted), serving.model_id
    new = NewModel(serving.outcome, update.model, update.change, why, results_seen, *update.line)
    return replace(new, applies_from=since, earlier_model_id=earlier)


def _fit(
    site: OpenSite,
    data: TrainingData,
    untested: Untested | None,
    leaking: Collection[str],
    shifts: Sequence[BranchShift],
) -> TrainedModel:
    records = data.training_set
    check_preferred(records.features.columns, site.settings.model.prefer)
    records = replace(
        records,
        features=pl.DataFrame([each for each in records.features if each.name not in leaking]),
        bounds={name: pair for name, pair in records.bounds.items() if name not in leaking},
    )
    if untested and len(untested.days) and records.features.width:
        features = pl.DataFrame([untested.features[name] for name in records.features.columns])
        records = replace(records, untested=replace(untested, features=features))
    records, given_away = add_history(site.warehouse, records, data.record_ids, shifts)
    fit = train(records, site.settings.model, site.settings.tiers)
    return replace(fit, left_out={**fit.left_out, **dict.fromkeys([*leaking, *given_away], "leak")})


def _out_of_sample(
    warehouse: Warehouse, results: WeightedResults, model: Incumbent, shifts: Sequence[BranchShift]
) -> Results:
    """Return the results with the model's logits, held out for the records that it learned from."""
    logits = logit(results.keys["held_out_risk"].to_numpy())
    unseen = np.isnan(logits)
    features, record_ids = results.features.filter(unseen), results.keys["record"].filter(unseen)
    features = with_history(warehouse, features, record_ids, model.scorecard.features, shifts)
    logits[unseen] = predict(model, features)["logit"].to_numpy()
    return Results.of(results.keys.with_columns(logit=logits))


def _reason(site: OpenSite, why: str, needs_approval: bool, **facts: float) -> str:
    say = Translator(site.settings.language)
    return say.sentences(say(f"why.{why}", **facts), say("why.held") if needs_approval else "")
