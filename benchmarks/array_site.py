"""A site without its warehouse, so that many simulated years cost little.

Every decision is the product's own: the weights, the alerts, the updates and the training.
Only the book-keeping that SQL does in a real site is done here on frames.
"""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
from centres import FEATURES, START

from riskward.config.model import ModelSettings, TierSettings
from riskward.config.monitoring import MonitoringSettings
from riskward.models.metrics.logistic import expit
from riskward.models.monitoring.alert_life import follow
from riskward.models.monitoring.signals import signals
from riskward.models.monitoring.verification import verification_weights
from riskward.models.monitoring.watch import FOUR_WEEKS, MIN_AUDITED, watch
from riskward.models.scorecard.scoring import predict
from riskward.models.training.recalibration import to_logit
from riskward.models.training.train import train
from riskward.models.updating.challenger import History
from riskward.models.updating.choice import choose_update
from riskward.types.alert import Alert, Episode
from riskward.types.model import TrainedModel, TrainingSet
from riskward.types.monitoring import (
    SAMPLED_A_MONTH,
    Checkups,
    Evidence,
    Incumbent,
    Results,
    ResultSupply,
    to_day,
)
from riskward.types.scorecard import Bounds

RESULT_DAYS = 30
SETTINGS, TIERS = MonitoringSettings(), TierSettings()
PERIOD = pl.col("day").dt.month_start().alias("period")


class ArraySite:
    partial = False
    """Whether only the high tier and the audit sample are tested."""

    def __init__(self, history: pl.DataFrame, method: str, *, refits: bool) -> None:
        """Without `refits`, the first model stands in for each challenger, and so none wins."""
        self.method, self.refits = ModelSettings(method=method), refits
        self.random = np.random.default_rng(len(history))
        self.changes: list[tuple[date, str, float]] = []
        self._episodes: dict[int, Episode] = {}
        self._raised: dict[int, tuple[date, Alert]] = {}
        self._results_seen = len(history)
        self.records = self._prepare(history).with_columns(
            result_day=pl.col("day"), weight=1.0, tier=pl.lit(None, pl.String), audit=False
        )
        first = self._first = self._fit(self.records)
        self.model = Incumbent.of(first, to_day(START) - 1)
        logits = to_logit(first.held_out_risks)
        self.records = self.records.with_columns(logit=logits, honest=logits).drop("weight")

    def night(self, night: date, new: pl.DataFrame) -> None:
        self._score(new)
        usable = self._usable(night)
        sample = self.records.filter("sampled")
        checkups = Checkups(sample["day"].cast(pl.Int64).to_numpy(), sample[FEATURES])
        judged = usable.filter(pl.col("tier").is_not_null())
        judged = judged.filter(pl.col("day") > pl.col("day").max() - timedelta(365))
        usable = usable.filter(pl.col("fair").fill_null(True))
        rates = (
            usable.group_by("day", PERIOD)
            .agg(
                pl.col("weight").sum(),
                squares=(pl.col("weight") ** 2).sum(),
                cases=pl.col("weight").dot("label"),
            )
            .sort("day")
        )
        arrivals = self.records.filter(pl.col("tier").is_not_null())["result_day"]
        arrived = arrivals.is_between(night - timedelta(FOUR_WEEKS), night, closed="right").sum()
        supply = ResultSupply(
            True, int(arrived), int(judged["audit"].sum()) if self.partial else None
        )
        evidence = Evidence(checkups, Results.of(judged), rates, supply)
        standing = [each.alert for each in self._episodes.values() if not each.cleared_on]
        found = watch("label", evidence, signals(checkups), self.model, standing, SETTINGS)
        self._follow(night, found.alerts)
        if len(judged):
            self._retrain(night, usable, found.suspicion)

    def scores(self) -> pl.DataFrame:
        """Each new record with its first score."""
        return self.records.drop_nulls("tier").with_columns(risk=1 / (1 + (-pl.col("logit")).exp()))

    def sensitivity(self, night: date) -> tuple[float, float]:
        """The high tier's share of the cases, by the weights: a mean month's, and the year's."""
        cases = pl.col("weight") * pl.col("label")
        share = cases.filter(pl.col("tier") == "high").sum() / cases.sum()
        usable = self._usable(night).filter("fair", pl.col("day") < night - timedelta(31))
        months = usable.group_by(PERIOD).agg(share=share, audited=pl.col("audit").sum())
        reported = months.filter(pl.col("audited") >= MIN_AUDITED)["share"].drop_nans()
        return reported.mean() or np.nan, usable.select(share).item()

    def _prepare(self, records: pl.DataFrame) -> pl.DataFrame:
        draws = pl.Series(self.random.random(len(records)))
        return records.with_columns(sampled=draws < SAMPLED_A_MONTH / pl.len().over(PERIOD))

    def _score(self, new: pl.DataFrame) -> None:
        scores = predict(self.model, new[FEATURES])
        high = scores["tier"] == "high"
        audit = ~high & pl.Series(self.random.random(len(new)) < SETTINGS.audit_share)
        new = self._prepare(new).with_columns(
            scores["tier"],
            scores["logit"],
            audit=audit,
            honest=scores["logit"],
            result_day=pl.when(high | audit | (not self.partial)).then("result_day"),
        )
        self.records = pl.concat([self.records, new[self.records.columns]], rechunk=False)

    def _usable(self, night: date) -> pl.DataFrame:
        """Results from before the first pending checkup, with their weights."""
        known = (pl.col("result_day") <= night).fill_null(False)
        pending = ~known & (pl.col("day") >= night - timedelta(RESULT_DAYS))
        frontier = self.records.filter(pending)["day"].min() or night
        settled = self.records.filter(pl.col("day") < frontier).with_columns(PERIOD, known=known)
        keys = ["period", "tier", "audit"]
        strata = settled.drop_nulls("tier").group_by(keys)
        weights = verification_weights(strata.agg(records=pl.len(), results=pl.col("known").sum()))
        return (
            settled.filter("known")
            .join(weights[[*keys, "weight", "fair"]], keys, "left", maintain_order="left")
            .with_columns(weight=pl.when(pl.col("tier").is_null()).then(1.0).otherwise("weight"))
            .filter(pl.col("weight") > 0)
        )

    def _follow(self, night: date, alerts: list[Alert]) -> None:
        for episode in list(follow(list(self._episodes.values()), alerts, night)):
            key = episode.alert_id or len(self._episodes) + 1
            self._episodes[key] = replace(episode, alert_id=key)
            if episode.raised_on == night:
                self._raised[key] = night, episode.alert

    @property
    def alerts(self) -> list[tuple[date, Alert]]:
        """Each as it read on the night that it reached its severity."""
        return list(self._raised.values())

    def _retrain(self, night: date, usable: pl.DataFrame, suspicion) -> None:
        history = History(
            Results.of(usable.with_columns(logit="honest")),
            usable[FEATURES],
            np.arange(len(usable)),
            len(usable) - self._results_seen,
        )
        update = choose_update(
            history, self.model, suspicion, lambda part: self._challenger(usable[part]), TIERS
        )
        if update.change == "keep":
            return
        worklist = self.records.filter(pl.col("day") >= night - timedelta(90))[FEATURES]
        old, new = (predict(model, worklist)["tier"] for model in (self.model, update.model))
        self.changes.append((night, update.change, (old != new).mean()))
        self.model = update.model
        honest = pl.Series(update.line(self.records["honest"].to_numpy()))
        if update.change == "refit":
            self._results_seen = len(usable)
            held_out = update.line(to_logit(update.trained.held_out_risks))
            ids = usable[update.trained_on]["id"]
            rescored = predict(self.model, self.records[FEATURES])["logit"]
            honest = self.records["id"].replace_strict(ids, held_out, default=rescored)
        self.records = self.records.with_columns(honest=honest)

    def _challenger(self, records: pl.DataFrame) -> TrainedModel:
        if self.refits:
            return self._fit(records)
        return replace(self._first, held_out_risks=expit(records["honest"].to_numpy()))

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
