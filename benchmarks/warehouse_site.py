"""A real site, driven through `riskward.Site`, that answers what `ArraySite` does."""

import json
import os
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from centres import FEATURES, START

from riskward import Site
from riskward.jobs.night import run_night
from riskward.types.alert import Alert

CHECKUP = ["id", "day", *FEATURES]


class WarehouseSite:
    """A site in a temporary folder. `ArraySite` describes the methods."""

    partial = False

    def __init__(self, history: pl.DataFrame, method: str, branch: str | None = None) -> None:
        self._folder = TemporaryDirectory(prefix="riskward-benchmark-")
        self.site = Site(Path(self._folder.name) / "site")
        keys = {"id": "id", "date": "day", "branch": branch}
        self.site.init(history[[*CHECKUP, "label"]], outcome="label", model=method, **keys)
        run_night(self.site.folder, START, reported=False)
        self._new, self._awaited = history.clear(), history.clear()
        self._raised: dict[int, tuple[date, Alert]] = {}

    def night(self, night: date, new: pl.DataFrame) -> None:
        self._new = pl.concat([self._new, new])
        self._drop(new[CHECKUP], "checkups")
        if not self.partial:
            self._awaited = pl.concat([self._awaited, new])
        is_back = pl.col("result_day") <= night
        self._drop(self._awaited.filter(is_back)["id", "label"], "results")
        self._awaited = self._awaited.filter(~is_back)
        run_night(self.site.folder, night, reported=False)  # `Site.run` refuses a future night.
        if self.partial:
            asked = self.site.sql(
                "select record_id as id from scores group by record_id"
                " having arg_min(tier = 'high' or audit, score_id)"
            )
            self._awaited = pl.concat([self._awaited, new.join(asked, "id", "semi")])
        query = "select alert_id, raised_on, kind, severity, cause, subject, facts from alerts"
        for key, day, kind, severity, cause, subject, facts in self.site.rows(query).rows:
            if day == night:
                self._raised[key] = (
                    day,
                    Alert(kind, severity, cause, None, subject, json.loads(facts)),
                )

    @property
    def alerts(self) -> list[tuple[date, Alert]]:
        return list(self._raised.values())

    @property
    def changes(self) -> list[tuple[date, str, float]]:
        return self.site.rows(
            "select trained_on, change, (select coalesce(sum(records * (from_tier <> to_tier)::int)"
            " / sum(records), 0) from tier_changes where night = trained_on and cause = 'model')"
            " from models where promoted and change <> 'first'"
        ).rows

    def scores(self) -> pl.DataFrame:
        first = self.site.sql(
            "select record_id as id, arg_min(risk, score_id) as risk,"
            " arg_min(tier, score_id) as tier from scores group by record_id"
        )
        return self._new.join(first, "id")

    def sensitivity(self, night: date) -> tuple[float, float]:
        monthly, yearly = (
            self.site.sql(f"select avg(sensitivity) from {view} where tier = 'high'").item()
            for view in ("tier_outcomes", "recent_tier_outcomes")
        )
        return monthly, yearly

    def weighted(self, night: date) -> pl.DataFrame:
        return self.site.sql(
            "select record_id as id, weight"
            " from store.evidence join store.records using (version_id)"
        )

    def _drop(self, rows: pl.DataFrame, name: str) -> None:
        if len(rows):
            path = self.site.folder.inbox / f"{name}.parquet"
            rows.write_parquet(path)
            os.utime(path, (0, 0))  # The night would wait a moment for a file that is so new.
