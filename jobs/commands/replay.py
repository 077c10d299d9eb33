"""A site's own history, played through the nights in a scratch site."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import cast

import polars as pl

from riskward.config.settings import Settings
from riskward.config.writing import settings_text
from riskward.errors import SettingsError, SiteError
from riskward.jobs.failures.handling import attempting, raise_failures
from riskward.jobs.night import work_on_loads
from riskward.jobs.runtime.lock import holding_lock
from riskward.jobs.runtime.open_site import OpenSite, changing_records
from riskward.jobs.session import open_site
from riskward.jobs.steps.load import load_first_files, watch_input
from riskward.jobs.steps.publish import publish
from riskward.jobs.steps.report import send_report
from riskward.models.scorecard.scoring import predict
from riskward.paths import SiteFolder
from riskward.types.replay import ASSUMED_LAG, Event, Replay
from riskward.types.run import Attempt
from riskward.warehouse.ingest.loading import land_source, load
from riskward.warehouse.models.earlier import with_history
from riskward.warehouse.models.store import ServingModel, model_in_service
from riskward.warehouse.queries.replay import read_history, read_losses, result_date_column
from riskward.warehouse.upkeep.runs import finish_run, start_run
from riskward.warehouse.working import Warehouse

MAX_HISTORY = timedelta(365)
"""The first model trains on this much history, or on a third of a shorter one."""
NIGHTS, MAX_STEP_DAYS = 12, 30
"""Nights are spaced to make about this many, and never further apart than this many days."""

Progress = Callable[[Sequence[date]], Iterable[date]]


def replay(
    folder: SiteFolder,
    *,
    start: date | None = None,
    every: int | None = None,
    lag: int = ASSUMED_LAG,
    keep: Path | None = None,
    progress: Progress = iter,
) -> Replay:
    """Play the site's history through a scratch site, and return its alerts and figures."""
    with open_site(folder, "`riskward replay`") as site:
        history, settings = read_history(site.warehouse)
    if history["checkup_date"].n_unique() < 2:
        raise SiteError(
            "A replay needs checkups of at least two dates. Name their column as date under "
            "[records] in riskward.toml."
        )
    dates = {
        name: result_date_column(index)
        for index, (name, outcome) in enumerate(settings.outcomes.items())
        if not outcome.within_days
    }
    undated = any(history.drop_nulls(name)[column].has_nulls() for name, column in dates.items())
    history = history.with_columns(
        _result_date(history[name], history[column], history["checkup_date"], lag)
        for name, column in dates.items()
    )
    nights = _nights(history, dates.values(), start, every, lag, _wait(settings))
    firsts: dict[str, ServingModel] = {}
    with _scratch_site(folder, keep) as scratch:
        # The last night follows itself, so nothing arrives after it.
        following = dict(pairwise([*nights, nights[-1]]))
        _create_site(scratch, settings, _arrivals(history, dates, date.min, nights[0]), nights[0])
        with attempting(scratch, Attempt(nights[-1], datetime.now(UTC), scheduled=False)) as site:
            for night in progress(nights):
                files = _arrivals(history, dates, night, following[night])
                load_next = partial(_load, files, following[night])
                if keep:
                    _play(site, night, is_published=True)
                    publish(site, night)
                    with site.warehouse.transaction():
                        load_next(site.warehouse)
                else:
                    with site.warehouse.loading_ahead(load_next):
                        _play(site, night, is_published=False)
                if len(firsts) < len(settings.outcomes):
                    firsts = _models_in_service(site) | firsts
            if keep:
                send_report(site)
            frozen, database = _first_scores(site, firsts, history), site.warehouse.database
            losses = read_losses(database, pl.concat(frozen)) if frozen else ([], [])
            events = [Event(*row[:-1]) for row in database.rows("replay/events")]
    return Replay(nights, lag if undated else None, events, *losses)


def _result_date(labels: pl.Series, given: pl.Series, checkups: pl.Series, lag: int) -> pl.Expr:
    day = pl.max_horizontal(given.fill_null(checkups + timedelta(lag)), checkups)
    return pl.when(labels.is_not_null()).then(day).alias(given.name)


def _wait(settings: Settings) -> timedelta:
    """Return how long the longest window of an outcome in the future takes to close."""
    longest = max(outcome.within_days or 0 for outcome in settings.outcomes.values())
    return timedelta(longest and longest + settings.result_days)


def _nights(
    history: pl.DataFrame,
    dates: Iterable[str],
    start: date | None,
    every: int | None,
    lag: int,
    wait: timedelta,
) -> list[date]:
    """Return evenly spaced nights, leaving out those that would bring nothing."""
    checkups = history["checkup_date"]
    days = pl.concat([checkups, *(history[column] for column in dates)]).drop_nulls().unique()
    # A few mistyped years must not stretch the history.
    first, last = (cast(date, checkups[int(share * (len(checkups) - 1))]) for share in (0.01, 0.99))
    if wait and first + wait >= last:
        raise SiteError(
            f"The checkups run from {first} to {last}, and a window takes {wait.days:,} days to "
            "close, so no night would have a result. Load a longer history, or lower within_days."
        )
    start = start or first + wait + min(MAX_HISTORY, (last - first - wait) / 3 + timedelta(lag))
    if not checkups[0] <= start < days.sort()[-1]:
        raise SettingsError(
            f"The checkups run from {checkups[0]} to {checkups[-1]}. Start within that."
        )
    step = every or min(max((last - start).days // NIGHTS, 1), MAX_STEP_DAYS)
    steps = {-(-(day - start).days // step) for day in days if day > start}
    return [start + timedelta(step * count) for count in sorted({0, *steps})]


def _arrivals(
    history: pl.DataFrame, dates: dict[str, str], after: date, night: date
) -> list[pl.DataFrame]:
    def arriving(column: str) -> pl.DataFrame:
        return history.filter(pl.col(column).is_between(after, night, "right"))

    results = [
        pl.DataFrame([rows["record_id"], rows[name]])
        for name, column in dates.items()
        for rows in [arriving(column)]
    ]
    return [arriving("checkup_date").drop(*dates, *dates.values()), *results]


def _create_site(
    scratch: SiteFolder, settings: Settings, files: list[pl.DataFrame], night: date
) -> None:
    scratch.settings.write_text(settings_text(settings, {}), encoding="utf-8")
    with Warehouse.open(scratch.private, settings) as warehouse:
        load_first_files(warehouse, [land_source(warehouse, rows) for rows in files], night)
        warehouse.checkpoint()


def _load(files: list[pl.DataFrame], night: date, warehouse: Warehouse) -> None:
    for rows in filter(len, files):
        load(warehouse, land_source(warehouse, rows), night)


def _play(site: OpenSite, night: date, *, is_published: bool) -> None:
    """Run a night on what has been loaded. No later night depends on what is published."""
    run = start_run(site.warehouse, Attempt(night, datetime.now(UTC), scheduled=False))
    run = replace(run, is_published=is_published)
    with run.step("load"), changing_records(site.warehouse):
        watch_input(site, night)
    work_on_loads(site, run)
    finish_run(site.warehouse, run)
    raise_failures(run)


def _models_in_service(site: OpenSite) -> dict[str, ServingModel]:
    models = {outcome: model_in_service(site.warehouse, outcome) for outcome in site.outcomes}
    return {outcome: model for outcome, model in models.items() if model}


def _first_scores(
    site: OpenSite, firsts: dict[str, ServingModel], history: pl.DataFrame
) -> list[pl.DataFrame]:
    """Score every record with each first model, once all the earlier visits have arrived."""
    record_ids = history["record_id"]
    used = {name for model in firsts.values() for name in model.scorecard.features}
    features = with_history(site.warehouse, history, record_ids, used)
    return [
        predict(model, features).select(record_ids, "logit", outcome=pl.lit(outcome))
        for outcome, model in firsts.items()
    ]


@contextmanager
def _scratch_site(folder: SiteFolder, keep: Path | None) -> Iterator[SiteFolder]:
    """Yield a new site. It holds patients, so it lies in the private folder unless it is kept."""
    own = folder.replay
    scratch = SiteFolder(keep.absolute() if keep else own)
    if keep and keep.exists():
        raise SiteError(f"{keep} already exists. Choose a new folder to keep the replay in.")
    with holding_lock(folder, "`riskward replay`", name="replay-lock"):
        shutil.rmtree(own, ignore_errors=True)  # Left by a replay that was killed.
        scratch.make_folders()
        try:
            yield scratch
        finally:
            shutil.rmtree(own, ignore_errors=True)
