"""From the warehouse's results to a stored model: outright, or against the one in service."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward.config.model import MIN_PER_CLASS
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.jobs.steps.leaks import leaks_among
from riskward.models.metrics.logistic import logit
from riskward.models.monitoring.judging import judge
from riskward.models.preprocessing.pruning import check_preferred
from riskward.models.scorecard.scoring import predict
from riskward.models.training.train import train
from riskward.models.updating.challenger import History
from riskward.models.updating.choice import choose_update, is_worth_a_fit
from riskward.reports.i18n.translator import Translator
from riskward.types.alert import Alert
from riskward.types.figures import Estimate
from riskward.types.model import TrainedModel, Untested
from riskward.types.monitoring import Change, Incumbent, Results, to_date, to_day
from riskward.types.run import Run
from riskward.warehouse.models.store import (
    Entry,
    ServingModel,
    read_suspected_offset,
    store_corrected,
    store_fitted,
)
from riskward.warehouse.models.training_data import (
    ResultCounts,
    TrainingData,
    WeightedResults,
    read_all_results,
    read_untested,
    read_weighted_results,
    records_a_day,
    to_training_data,
)


class Candidate(NamedTuple):
    """A stored model that is fit to replace the one in service."""

    model_id: int
    newest_auc: Estimate | None = None
    """On the results that decided for it, which it had not seen."""


def fit_from_scratch(
    site: OpenSite, run: Run, outcome: str, why: str, news: ResultCounts, *, held: bool
) -> Candidate | None:
    """Fit a model with no contest. With too few results there is none, and an alert says so.

    A site that has had a model may have let it decide who was tested, so results are weighed.
    """
    warehouse = site.warehouse
    has_had_one = news.seen is not None
    weighed = read_weighted_results(warehouse, outcome) if has_had_one else None
    if weighed is None or not _is_enough(weighed):
        weighed = read_all_results(warehouse, outcome)
    if not _is_enough(weighed):
        positives, negatives = weighed.people
        facts = {"needed": MIN_PER_CLASS, "positives": positives, "negatives": negatives}
        alert = Alert("too_few_results", "action", "too_few_to_train", outcome, facts=facts)
        keep_alerts(site, run.night, outcome, "training", [alert])
        return None
    labelled = to_training_data(warehouse, weighed)
    untested = read_untested(warehouse, outcome, weighed) if news.unlabelled else None
    leaking = leaks_among(site, outcome, labelled.training_set, run.night)
    fit = _fit(site, labelled, untested, leaking)
    newest = labelled.checkup_dates.cast(pl.Int64).drop_nulls().to_numpy()
    through = min(int(newest.max()), to_day(run.night)) if len(newest) else to_day(run.night)
    model = Incumbent.of(fit, through)
    change: Change = "refit" if has_had_one else "first"
    reason = _reason(site, "unusable" if has_had_one and why == "first" else why, held)
    is_provisional = len(weighed.keys) > 2 * news.complete
    entry = Entry(outcome, model, change, reason, news.results, is_provisional=is_provisional)
    return Candidate(store_fitted(warehouse, run, entry, fit, labelled))


def challenge(
    site: OpenSite, run: Run, serving: ServingModel, news: ResultCounts, *, held: bool
) -> Candidate | None:
    """Return a better model than the one in service, if any. A challenger is stored either way."""
    warehouse, outcome = site.warehouse, serving.outcome
    weighed = read_weighted_results(warehouse, outcome)
    if not _is_enough(weighed):
        return None
    everything = weighed.without_bounds()
    history = History(
        _unseen_results(weighed, serving),
        everything.features,
        everything.persons,
        news.complete - serving.results_seen,
        records_a_day(warehouse),
    )
    suspicion = read_suspected_offset(warehouse, outcome)
    if not is_worth_a_fit(history, serving, suspicion, news.complete - (news.seen or 0)):
        return None
    leaking = leaks_among(site, outcome, everything, run.night)
    if serving.scorecard.features.keys() & leaking:
        return fit_from_scratch(site, run, outcome, "leak", news, held=held)
    untested = read_untested(warehouse, outcome, weighed) if news.unlabelled else None
    history = replace(history, untested=untested)
    taught: dict[tuple[int, int], TrainingData] = {}

    def fit(part: slice) -> TrainedModel:
        labelled = taught[part.start, part.stop] = to_training_data(warehouse, weighed[part])
        first_day = int(history.results.days[part.start])
        others = untested.since(first_day) if untested and part.start else untested
        return _fit(site, labelled, others, leaking)

    update = choose_update(history, serving, suspicion, fit, site.settings.tiers)
    better = update.change != "keep"
    reason = _reason(site, update.why, held and better, **update.comparison._asdict())
    entry = Entry(outcome, update.model, update.change, reason, news.complete, update.line)
    entry = _with_reach(entry, serving, update.reading_shifted)
    figures = judge(update.judged) if better else {}
    value, lower, upper = (figures.get(f"auc{end}") for end in ("", "_lower", "_upper"))
    auc = Estimate(value, lower, upper) if value and lower and upper else None
    if update.change in ("intercept", "slope"):
        quality = {name: figures[name] for name in ("log_loss", "brier")}
        return Candidate(store_corrected(warehouse, run, entry, serving.model_id, **quality), auc)
    labelled = taught[update.trained_on.start, update.trained_on.stop]
    model_id = store_fitted(warehouse, run, entry, update.trained, labelled)
    return Candidate(model_id, auc) if better else None


def _with_reach(entry: Entry, serving: ServingModel, reading_shifted: int | None) -> Entry:
    """Checkups from before a reading shifted stay with the model that was right for them."""
    if reading_shifted is not None:
        since = to_date(reading_shifted)
        return replace(entry, applies_from=since, earlier_model_id=serving.model_id)
    return replace(
        entry, applies_from=serving.applies_from, earlier_model_id=serving.earlier_model_id
    )


def _fit(
    site: OpenSite, labelled: TrainingData, untested: Untested | None, leaking: Collection[str]
) -> TrainedModel:
    records = labelled.training_set
    check_preferred(records.features.columns, site.settings.model.prefer)
    records = replace(
        records,
        features=pl.DataFrame([each for each in records.features if each.name not in leaking]),
        bounds={name: pair for name, pair in records.bounds.items() if name not in leaking},
    )
    if untested and len(untested.days) and records.features.width:
        features = pl.DataFrame([untested.features[name] for name in records.features.columns])
        records = replace(records, untested=replace(untested, features=features))
    fit = train(records, site.settings.model, site.settings.tiers)
    return replace(fit, left_out={**fit.left_out, **dict.fromkeys(leaking, "leak")})


def _unseen_results(weighed: WeightedResults, model: Incumbent) -> Results:
    """With the model's logits, or for a record that it learned from, the held-out one."""
    logits = logit(weighed.keys["held_out_risk"].to_numpy())
    unseen = np.isnan(logits)
    logits[unseen] = predict(model, weighed.features.filter(unseen))["logit"].to_numpy()
    return Results.of(weighed.keys.with_columns(logit=logits))


def _is_enough(weighed: WeightedResults) -> bool:
    return min(weighed.people) >= MIN_PER_CLASS


def _reason(site: OpenSite, why: str, held: bool, **facts: float) -> str:
    say = Translator(site.settings.language)
    return say.sentences(say(f"why.{why}", **facts), say("why.held") if held else "")
