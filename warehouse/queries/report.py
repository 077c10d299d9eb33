"""What a night's report shows, read from the views that analysts see."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import cache, partial
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from riskward.config.settings import Settings
from riskward.types import figures
from riskward.types.alert import Alert
from riskward.types.alert_kinds import KINDS
from riskward.types.follow_up import PAST_DAYS, FollowUp
from riskward.types.report import (
    DataIssue,
    ModelCard,
    NightReport,
    OutcomeReport,
    ReportedAlert,
    Testing,
)
from riskward.types.scorecard import Tier
from riskward.warehouse.columns.layout import Layout, read_layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.queries.evidence import corrected_outcomes, read_evidence
from riskward.warehouse.queries.shapes import read_shapes

Row = dict[str, Any]
Shape = TypeVar("Shape")


class LastRun(NamedTuple):
    """The latest run, which the report is about."""

    night: date
    status: str
    new_files: int
    previous_night: date | None


class _Views:
    """Reads each monitoring view once, since all outcomes' rows cost no more than one's."""

    def __init__(self, database: Database) -> None:
        self.database, self._read = database, cache(database.dicts)

    def rows_of(self, outcome: str, query: str, **values: Any) -> list[Row]:
        """Return one outcome's rows of a query in `sql/report`."""
        rows = self._read(f"report/{query}", **values)
        return [row for row in rows if row["outcome"] == outcome]


def run_to_report(database: Database) -> LastRun | None:
    """Return the latest run, or None if there has been none."""
    return next((LastRun(*row) for row in database.rows("report/night")), None)


def read_report(database: Database, run: LastRun, site: str, settings: Settings) -> NightReport:
    """Read all that the night's report shows."""
    layout = read_layout(database, settings)
    issues = tuple(DataIssue(*row) for row in database.rows("report/issues"))
    return NightReport(
        site,
        run.night,
        run.previous_night,
        run.new_files,
        tuple(_alerts(database, layout)),
        issues,
        outcomes=tuple(_outcomes(database, run.night, layout)),
        labels={field.name: field.label for field in layout.fields},
        units={field.name: field.unit for field in layout.stored if field.unit},
        history=layout.history,
    )


def _alerts(database: Database, layout: Layout) -> Iterator[ReportedAlert]:
    still_reported = [name for name, kind in KINDS.items() if kind.limits_evidence]
    for row in database.dicts("report/alerts", still_reported=still_reported):
        alert = _build(Alert, row, facts=json.loads(row["facts"]))
        evidence = read_evidence(database, layout, alert)
        others = corrected_outcomes(database, layout, alert)
        yield ReportedAlert(alert, row["raised_on"], row["alert_id"], evidence, tuple(others))


def _outcomes(database: Database, night: date, layout: Layout) -> Iterator[OutcomeReport]:
    """Yield each outcome's figures. Those of the models take half of the time, on a thread."""
    names = database.column("report/outcomes")

    def of_models(other: Database) -> list[Row]:
        views = _Views(other)
        return [_of_model(views, name, layout) for name in names]

    with database.beside(of_models) as reading:
        views = _Views(database)
        reports = [_outcome(views, night, name, layout) for name in names]
    for report, of_model in zip(reports, reading.result(), strict=True):
        yield replace(report, **of_model)


def _outcome(views: _Views, night: date, name: str, layout: Layout) -> OutcomeReport:
    database, settings, rule = views.database, layout.settings, layout.rule_of(name)
    counts: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    for table, key, count in database.rows("report/counts", outcome=name, night=night):
        counts[table][key] = count
    # Asking why is slow, and on most nights there is no one to ask about.
    all_scored = counts["site"]["scored"] == counts["site"]["records"]
    own, read = partial(database.dicts, outcome=name, night=night), partial(views.rows_of, name)
    testing = own("report/testing", has_dates=bool(settings.records.date))
    days = {"wait_days": settings.wait_days, "past_days": PAST_DAYS}
    follow_up = [] if rule.within_days else own("report/follow_up", **days)
    return OutcomeReport(
        name=name,
        positive=rule.positive,
        negative=rule.negative,
        eligible=rule.eligible,
        actions=settings.actions.model_dump(exclude_none=True),
        model=next((_model_card(row, settings) for row in own("report/model")), None),
        to_test=counts["to_test"],
        unscored={} if all_scored else dict(database.rows("report/unscored", outcome=name)),
        new_records=counts["site"]["new records"],
        new_results=counts["site"]["new results"],
        totals=counts["totals"],
        calibration=_build_all(figures.Calibration, read("monthly", view="calibration")),
        balance=_build_all(figures.Balance, read("monthly", view="class_balance")),
        tier_months=_build_all(figures.TierMonth, read("tier_months")),
        moves=_build_all(figures.TierMove, read("moves", night=night)),
        subgroups=_build_all(figures.Subgroup, read("subgroups")),
        testing=next((Testing(**row) for row in testing if row["untested"]), None),
        follow_up=next((FollowUp(**row, wait_days=settings.wait_days) for row in follow_up), None),
        within_days=rule.within_days,
        may_be_chance="no_signal" in counts["unusable"],
        baselines=_build_all(
            figures.Baseline, read("baselines", has_rules=bool(settings.baselines))
        ),
    )


def _of_model(views: _Views, name: str, layout: Layout) -> Row:
    """Read the fields of `OutcomeReport` that are about the model and its features."""
    features = groupby(views.rows_of(name, "features"), lambda row: row["feature"])
    return {
        "quality": _quality(lambda view: views.rows_of(name, "recent", view=view)),
        "features": tuple(_feature(list(months)) for _, months in features),
        "shapes": read_shapes(views.database, layout, name),
    }


def _quality(recent: Callable[[str], list[Row]]) -> figures.Quality | None:
    overall = [row for row in recent("calibration") if row["mean_risk"] is not None]
    if not overall:
        return None
    tiers = [row for row in recent("tier_outcomes") if row["results"]]
    steps = [row for row in recent("capacity_curve") if row["reason"] is None]
    return _build(
        figures.Quality,
        overall[0],
        overall=_build(figures.Calibration, overall[0]),
        curve=tuple(_band(row, "observed_rate") for row in recent("calibration_curve")),
        tiers=tuple(_band(row, "ppv", row["tier"]) for row in reversed(tiers)),
        capacity=_build_all(figures.CapacityStep, steps),
    )


def _model_card(row: Row, settings: Settings) -> ModelCard:
    return _build(
        ModelCard,
        row,
        months=(row["first_checkup"], row["last_checkup"]) if row["first_checkup"] else None,
        clipped_to=(settings.model.clip_lower, settings.model.clip_upper),
        tier_policy=settings.tiers.policy,
    )


def _feature(rows: list[Row]) -> figures.FeatureDrift:
    return _build(figures.FeatureDrift, rows[-1], months=_build_all(figures.FeatureMonth, rows))


def _band(row: Row, rate: str, *tiers: Tier) -> figures.Band:
    return _build(figures.Band, row, rate=_field(row, rate), tiers=tiers)


def _build(shape: type[Shape], row: Row, **given: Any) -> Shape:
    """Fill each field that is not given from the column of its name."""
    names = shape.__annotations__.keys() - given.keys()
    return shape(**{name: _field(row, name) for name in names}, **given)


def _build_all(shape: type[Shape], rows: list[Row]) -> tuple[Shape, ...]:
    return tuple(_build(shape, row) for row in rows)


def _field(row: Row, name: str) -> Any:
    """Return a column's value, or an estimate if it comes with `_lower` and `_upper`."""
    if f"{name}_lower" not in row:
        return row[name]
    parts = row[name], row[f"{name}_lower"], row[f"{name}_upper"]
    return None if None in parts else figures.Estimate(*parts)
