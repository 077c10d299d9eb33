"""A stand-in for a site without its warehouse, so that many simulated years cost little.

The weights, the detectors, the updates and the training are the product's own. The bookkeeping
that SQL does in a real site is done here on frames, and tests/monitoring/test_stand_in.py holds
the two equal. It leaves out the checks of files, of leaks and of the model itself, the last check
on a very large update, and the estimates for the untested in a month without a fair audit sample.
"""

from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import duckdb
import numpy as np
import polars as pl
from centres import FEATURES

from riskward.config.model import ModelSettings, TierSettings
from riskward.config.monitoring import MonitoringSettings
from riskward.models.metrics.logistic import expit, logit
from riskward.models.monitoring.alert_life import follow
from riskward.models.monitoring.branch_readings import undo
from riskward.models.monitoring.feature_alerts import earliest_onset
from riskward.models.monitoring.feature_shifts import find_feature_shifts
from riskward.models.monitoring.signals import signals
from riskward.models.monitoring.verification import verification_weights
from riskward.models.monitoring.watch import (
    FOUR_WEEKS,
    MIN_AUDITED,
    Detections,
    Observations,
    watch,
)
from riskward.models.scorecard.scoring import predict
from riskward.models.training.train import train
from riskward.models.updating.branch_corrections import corrected, differ, revise, with_effects
from riskward.models.updating.challenger import History
from riskward.models.updating.choice import Update, choose_update, is_worth_a_fit
from riskward.types.alert import RECENT_DAYS, Alert, Episode
from riskward.types.branches import SAMPLED_IN_A_BRANCH, Branches, BranchShift
from riskward.types.model import TrainedModel, TrainingSet
from riskward.types.monitoring import (
    SAMPLED_A_MONTH,
    Checkups,
    Incumbent,
    Results,
    ResultSupply,
    SuspectedOffset,
    to_date,
    to_day,
)
from riskward.types.scorecard import Bounds

RESULT_DAYS, WORKLIST_DAYS = 30, 90
SETTINGS, TIERS = MonitoringSettings(), TierSettings()
PERIOD = pl.col("day").dt.month_start().alias("period")
# A real site's seeded draws: the order of a day's records, and the audit sample.
DRAWS = """select hash(id) % 1000000::ubigint, md5_number_lower('audit' || id) / 2 ^ 64
from (select unnest(string_split($ids, ' ')) as id)"""


class ArraySite:
    """Records with their first score (`tier`, `risk`) and the last before the result (`seen_*`)."""

    partial = False
    """Whether only the high tier and the audit sample are tested."""

    def __init__(
        self, history: pl.DataFrame, method: str, branch: str | None = None, *, refits: bool
    ) -> None:
        """Without `refits`, the first model stands in for each challenger, and so none wins."""
        self.method, self.refits = ModelSettings(method=method), refits
        self.random = np.random.default_rng(len(history))
        self.branch, self.corrections = branch, list[BranchShift]()
        self.changes: list[tuple[date, str, float]] = []
        self._episodes: dict[int, Episode] = {}
        self._raised: dict[int, tuple[date, Alert]] = {}
        self._at_refit = self._at_challenge = len(history)
        self._arrivals: dict[date, int] = {}
        records = self._with_draws(history).with_columns(result_day=pl.col("day"), audit=False)
        self._first = self._fit(records.with_columns(weight=1.0))
        self.model = Incumbent.of(self._first, to_day(history["day"].max()))
        self.records = records.with_columns(held_out=logit(self._first.held_out_risks))

    def night(self, night: date, new: pl.DataFrame) -> None:
        """Score, monitor and retrain. After an update, score and monitor again."""
        self._score(night, new)
        known = self.records.drop_nulls("tier").filter(pl.col("result_day") <= night)
        if arrived := len(known) - sum(self._arrivals.values()):
            self._arrivals[night] = arrived
        usable = self.weighted(night)
        sample = self.records.filter("sampled")
        checkups = Checkups(_days(sample), sample[FEATURES])
        judged = usable.drop_nulls("tier").with_columns(logit="seen_logit")
        judged = judged.filter(pl.col("day") > pl.col("day").max() - timedelta(365))
        usable, weight = usable.filter("fair"), pl.col("weight")
        rates = usable.group_by("day", PERIOD, maintain_order=True).agg(
            weight.sum(), squares=weight.dot(weight), cases=weight.dot("label")
        )
        since = max(self._arrivals, default=night) - timedelta(FOUR_WEEKS)
        lately = sum(count for day, count in self._arrivals.items() if day > since)
        audited = int(judged["audit"].sum()) if judged["partial"].any() else None
        supply = ResultSupply(True, lately, audited)
        observed = checkups, Results.of(judged), rates, supply
        self._branches = self._sample_branches() if self.branch else None
        found = self._monitor(night, *observed)
        if len(usable) > self._at_challenge and self._retrain(night, usable, found):
            self._monitor(night, *observed)

    @property
    def alerts(self) -> list[tuple[date, Alert]]:
        """Return each alert as it read on the night that it reached its severity."""
        return list(self._raised.values())

    def scores(self) -> pl.DataFrame:
        """Return each new record with its first score."""
        return self.records.drop_nulls("tier")

    def sensitivity(self, night: date) -> tuple[float, float]:
        """Return the high tier's weighted share of the cases: a mean month's, and the year's."""
        cases = pl.col("weight") * pl.col("label")
        share = cases.filter(pl.col("seen_tier") == "high").sum() / cases.sum()
        usable = self.weighted(night).drop_nulls("tier").filter("fair")
        months = usable.group_by(PERIOD).agg(share=share, audited=pl.col("audit").sum())
        reported = months.filter(pl.col("audited") >= MIN_AUDITED)["share"].drop_nans()
        year = usable.filter(PERIOD.max().dt.offset_by("-12mo") < PERIOD)
        return reported.mean() or np.nan, year.select(share).item()

    def weighted(self, night: date) -> pl.DataFrame:
        """Return the results from before the first pending checkup, with their weights."""
        known = (pl.col("result_day") <= night).fill_null(False)
        pending = ~known & (pl.col("day") >= night - timedelta(RESULT_DAYS))
        frontier = self.records.filter(pending)["day"].min() or night
        settled = self.records.filter(pl.col("day") < frontier).with_columns(PERIOD, known=known)
        keys = ["period", "tier", "audit"]
        strata = settled.drop_nulls("tier").group_by(keys)
        weights = verification_weights(strata.agg(records=pl.len(), results=pl.col("known").sum()))
        return (
            settled.filter("known")
            .join(weights.drop("records", "results"), keys, "left")
            .with_columns(pl.col("weight").fill_null(1.0), pl.col("fair").fill_null(True))
            .filter(pl.col("weight") > 0)
            .sort("day", "random_key", "id")
        )

    def _with_draws(self, records: pl.DataFrame) -> pl.DataFrame:
        draws = duckdb.execute(DRAWS, {"ids": " ".join(records["id"])}).fetchnumpy().values()
        keys, audit_draws = (each[: len(records)] for each in draws)
        sampled = pl.Series(self.random.random(len(records))) < SAMPLED_A_MONTH / pl.len().over(
            PERIOD
        )
        return records.with_columns(random_key=keys, audit_draw=audit_draws, sampled=sampled)

    def _sample_branches(self) -> Branches:
        size = pl.len().over(PERIOD, self.branch)
        sample = self.records.filter(pl.col("random_key") / 1e6 < SAMPLED_IN_A_BRANCH / size)
        latest = self.records.filter(pl.col("day") > pl.col("day").max() - timedelta(RECENT_DAYS))
        shares = dict(latest[self.branch].value_counts(normalize=True).sort(self.branch).rows())
        checkups = Checkups(_days(sample), sample[FEATURES])
        return Branches(checkups, sample[self.branch], shares, self.branch)

    def _undone(self, records: pl.DataFrame) -> pl.DataFrame:
        return undo(records, _days(records), records["branch"], self.corrections)

    def _serving(self, day: float = np.inf) -> Incumbent:
        """Return the model with the branches' corrections that had begun by a day."""
        if not (begun := [shift for shift in self.corrections if shift.onset <= day]):
            return self.model
        return replace(self.model, scorecard=corrected(self.model.scorecard, begun, self._branches))

    def _predict(self, records: pl.DataFrame) -> pl.DataFrame:
        """Score records that are in order of day, each with the corrections of its day."""
        starts = [0, *sorted({shift.onset for shift in self.corrections})]
        edges = [*np.searchsorted(_days(records), starts), len(records)]
        return pl.concat(
            predict(self._serving(start), records[FEATURES][first:last])
            for start, (first, last) in zip(starts, pairwise(edges), strict=True)
            if first < last or not start
        )

    def _score(self, night: date, new: pl.DataFrame) -> None:
        tier, risk, logits = self._predict(new)["tier", "risk", "logit"]
        high = pl.col("tier") == "high"
        new = self._with_draws(new).with_columns(tier, risk, seen_tier=tier, seen_logit=logits)
        new = new.with_columns(audit=~high & (pl.col("audit_draw") < SETTINGS.audit_share))
        if self.partial:  # Nobody is tested before the list that asks for it.
            result_day = pl.max_horizontal("result_day", night + timedelta(1))
            new = new.with_columns(result_day=pl.when(high | pl.col("audit")).then(result_day))
        self.records = pl.concat([self.records, new], how="diagonal", rechunk=False)

    def _monitor(self, night: date, checkups: Checkups, *of_results):
        standing = [each.alert for each in self._episodes.values() if not each.cleared_on]
        branches, since = self._branches, earliest_onset(checkups, self.model)
        shifts = find_feature_shifts(signals(checkups), branches, standing, since, self.corrections)
        observed = Observations(checkups, shifts, *of_results, branches, self.corrections)
        found = watch("label", observed, self._serving(), standing, SETTINGS)
        for episode in list(follow(list(self._episodes.values()), found.alerts, night)):
            key = episode.alert_id or len(self._episodes) + 1
            self._episodes[key] = replace(episode, alert_id=key)
            if episode.raised_on == night:
                self._raised[key] = night, episode.alert
        return found

    def _retrain(self, night: date, usable: pl.DataFrame, found: Detections) -> bool:
        standing = self.corrections
        if standing or found.in_branches:
            raw = Results.of(usable.with_columns(predict(self.model, usable[FEATURES])["logit"]))
            self.corrections = revise(
                standing, found.in_branches, self._branches, self.model, raw, usable["branch"]
            )
        update = self._update(self._undone(usable), found.suspicion)
        if not (update or differ(standing, self.corrections)):
            self.corrections = standing
            return False
        self.corrections = with_effects(self.corrections, self._branches, self.model)
        records, scores = self.records, self._predict(self.records)
        # The worklist is scored again, but not the checkups from before a reading shifted.
        since = records["day"].max() - timedelta(WORKLIST_DAYS)
        since = max(since, to_date((update and update.reading_shifted) or 0))
        waiting = (records["result_day"] > night).fill_null(True) & (records["day"] >= since)
        moved = (scores["tier"] != records["seen_tier"]).filter(waiting).mean()
        self.changes.append((night, update.change if update else "intercept", moved or 0.0))
        self.records = records.with_columns(
            seen_tier=scores["tier"].zip_with(waiting, records["seen_tier"]),
            seen_logit=scores["logit"].zip_with(waiting, records["seen_logit"]),
        )
        return True

    def _update(self, usable: pl.DataFrame, suspicion: SuspectedOffset | None) -> Update | None:
        """Put the update for the whole site in service, if there is one, and return it."""
        logits = predict(self.model, usable[FEATURES])["logit"]
        usable = usable.with_columns(logit=usable["held_out"].fill_null(logits))
        persons = usable["id"].rank("dense").to_numpy().astype(np.int64)
        results, new_results = Results.of(usable), len(usable) - self._at_refit
        history = History(results, usable["id"], usable[FEATURES], persons, new_results)
        if not is_worth_a_fit(history, self.model, suspicion, len(usable) - self._at_challenge):
            return None
        self._at_challenge = len(usable)
        update = choose_update(
            history, self.model, suspicion, lambda part: self._challenger(usable[part]), TIERS
        )
        if update.change == "keep":
            return None
        self.model, held_out = update.model, pl.col("held_out")
        if update.change == "refit":
            self._at_refit = len(usable)
            ids, logits = usable[update.trained_on]["id"], logit(update.trained.held_out_risks)
            held_out = pl.col("id").replace_strict(ids, logits, default=None)
        self.records = self.records.with_columns(held_out=update.line(held_out))
        return update

    def _challenger(self, records: pl.DataFrame) -> TrainedModel:
        if self.refits:
            trained = self._fit(records.sort("id"))
            places = records["id"].arg_sort().arg_sort().to_numpy()
            return replace(trained, held_out_risks=trained.held_out_risks[places])
        held_out = records["logit"].to_numpy()
        return replace(self._first, held_out_risks=expit(held_out))

    def _fit(self, records: pl.DataFrame) -> TrainedModel:
        features = records[FEATURES]
        limits = self.method.clip_lower, self.method.clip_upper
        bounds = {
            values.name: Bounds(*(values.quantile(limit, "linear") for limit in limits))
            for values in features
            if values.dtype.is_numeric()
        }
        labels, weights = records["label"].to_numpy(), records["weight"].to_numpy()
        training_set = TrainingSet(features, labels, np.arange(len(records)), weights, bounds)
        return train(training_set, self.method, TIERS)


def _days(records: pl.DataFrame) -> np.ndarray:
    return records["day"].cast(pl.Int64).to_numpy()
