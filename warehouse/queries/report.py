"""What a night's report shows, read from the views that analysts see."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date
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


def run_to_report(database: Database) -> LastRun | None:
    """Return the latest run, or None if there has been none."""
    return next((LastRun(*row) for row in database.rows("report/night")), None)


def read_report(database: Database, run: LastRun, site: str, settings: Settings) -> NightReport:
    """Read all that the night's report shows."""
    layout = read_layout(database, settings)
    issues = tuple(DataIssue(*row) for row in database.rows("report/issues"))
    names = database.column("report/outcomes")
    return NightReport(
        site,
        run.night,
        run.previous_night,
        run.new_files,
        tuple(_alerts(database, layout)),
        issues,
        outcomes=tuple(_outcome(database, run.night, name, layout) for name in names),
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


def _outcome(database: Database, night: date, name: str, layout: Layout) -> OutcomeReport:
    settings, rule = layout.settings, layout.rule_of(name)
    [(first, last, last_sizable)] = database.rows("report/months", outcome=name)
    given = {"first": first, "last": last, "last_sizable": last_sizable, "night": night}

    def read(query: str, **values: Any) -> list[Row]:
        return database.dicts(f"report/{query}", outcome=name, **given, **values)

    with database.beside(lambda other: _of_model(other, name, layout, given)) as of_model:
        counts: defaultdict[str, Counter[Any]] = defaultdict(Counter)
        for table, key, count in database.rows("report/counts", outcome=name, night=night):
            counts[table][key] = count
        # Asking why is slow, and on most nights there is no one to ask about.
        all_scored = counts["site"]["scored"] == counts["site"]["records"]
        testing = read("testing", has_dates=bool(settings.records.date))
        days = {"wait_days": settings.wait_days, "past_days": PAST_DAYS}
        follow_up = [] if rule.within_days else read("follow_up", **days)
        return OutcomeReport(
            name=name,
            positive=rule.positive,
            negative=rule.negative,
            eligible=rule.eligible,
            actions=settings.actions.model_dump(exclude_none=True),
            model=next((_model_card(row, settings) for row in read("model")), None),
            to_test=counts["to_test"],
            unscored={} if all_scored else dict(database.rows("report/unscored", outcome=name)),
            new_records=counts["site"]["new records"],
            new_results=counts["site"]["new results"],
            totals=counts["totals"],
            calibration=_build_all(figures.Calibration, read("monthly", view="calibration")),
            balance=_build_all(figures.Balance, read("monthly", view="class_balance")),
            tier_months=_build_all(figures.TierMonth, read("tier_months")),
            moves=_build_all(figures.TierMove, read("moves")),
            subgroups=_build_all(figures.Subgroup, read("subgroups")),
            testing=next((Testing(**row) for row in testing if row["untested"]), None),
            follow_up=next(
                (FollowUp(**row, wait_days=settings.wait_days) for row in follow_up), None
            ),
            within_days=rule.within_days,
            may_be_chance="no_signal" in counts["unusable"],
            baselines=_build_all(
                figures.Baseline, read("baselines", has_rules=bool(settings.baselines))
            ),
            **of_model.result(),
        )


def _of_model(database: Database, name: str, layout: Layout, given: Row) -> Row:
    """Read the parts about the model and its features, which take about half of the time."""

    def read(query: str, **values: Any) -> list[Row]:
        return database.dicts(f"report/{query}", outcome=name, **given, **values)

    features = groupby(read("features"), lambda row: row["feature"])
    return {
        "quality": _quality(lambda view: read("recent", view=view)),
        "features": tuple(_feature(list(months)) for _, months in features),
        "shapes": read_shapes(database, layout, name),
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
