"""What a night's report shows, read from the views that analysts see."""

import json
from collections import Counter, defaultdict
from datetime import date
from typing import Any, NamedTuple

from riskward.config.settings import Settings
from riskward.config.vocabulary import fold
from riskward.types.alert import Alert
from riskward.types.report import (
    DataIssue,
    ModelCard,
    NightReport,
    OutcomeReport,
    ReportedAlert,
    Testing,
)
from riskward.warehouse.db.database import Database
from riskward.warehouse.queries.report_figures import Views, build


class LastRun(NamedTuple):
    night: date
    status: str
    new_files: int
    previous_night: date | None


def run_to_report(database: Database) -> LastRun | None:
    return next((LastRun(*row) for row in database.rows("report/night")), None)


def read_report(database: Database, run: LastRun, site: str, settings: Settings) -> NightReport:
    alerts = tuple(
        ReportedAlert(Alert(kind, severity, cause, outcome, subject, json.loads(facts)), raised_on)
        for kind, severity, cause, outcome, subject, facts, raised_on in database.rows(
            "report/alerts"
        )
    )
    issues = tuple(DataIssue(*row) for row in database.rows("report/issues"))
    outcomes = tuple(
        _outcome(database, run, name, settings) for (name,) in database.rows("report/outcomes")
    )
    return NightReport(site, run.night, run.previous_night, run.new_files, alerts, issues, outcomes)


def _outcome(database: Database, run: LastRun, name: str, settings: Settings) -> OutcomeReport:
    rule = {fold(column): rule for column, rule in settings.outcomes.items()}[fold(name)]
    views = Views.of(database, name)
    parts = database.side_by_side(
        quality=views.quality,
        counts=lambda own: _counts(own, name, run.night),
        model=lambda own: _model(own, name, settings),
        testing=lambda own: _testing(own, name, settings),
        features=views.features,
        subgroups=views.subgroups,
        calibration=views.calibration,
        balance=views.balance,
        tier_months=views.tier_months,
        moves=lambda own: views.moves(own, run.night),
    )
    counts = parts.pop("counts")
    # Asking why is slow, and on most nights there is no one to ask about.
    all_scored = counts["scored"].total() == counts["site"]["records"]
    return OutcomeReport(
        name=name,
        positive=rule.positive,
        negative=rule.negative,
        eligible=rule.eligible,
        actions=settings.actions.model_dump(exclude_none=True),
        to_test=counts["to_test"],
        scored=counts["scored"],
        unscored={} if all_scored else dict(database.rows("report/unscored", outcome=name)),
        new_results=counts["site"]["new results"],
        totals=counts["totals"],
        **parts,
    )


def _counts(database: Database, outcome: str, night: date) -> dict[str, Counter[Any]]:
    counts: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    for table, key, count in database.rows("report/counts", outcome=outcome, night=night):
        counts[table][key] = count
    return counts


def _testing(database: Database, outcome: str, settings: Settings) -> Testing | None:
    rows = database.dicts("report/testing", outcome=outcome, has_dates=bool(settings.records.date))
    return next((Testing(**row) for row in rows if row["untested"]), None)


def _model(database: Database, outcome: str, settings: Settings) -> ModelCard | None:
    for row in database.dicts("report/model", outcome=outcome):
        return build(
            ModelCard,
            row,
            months=(row["first_checkup"], row["last_checkup"]) if row["first_checkup"] else None,
            importances=row["importances"] or {},
            clipped_to=(settings.model.clip_lower, settings.model.clip_upper),
            tier_policy=settings.tiers.policy,
        )
    return None
