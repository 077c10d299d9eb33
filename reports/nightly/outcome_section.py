"""One outcome's part of a report: the same verdict and figures for the page and the mail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from riskward.reports.charts.shapes import Figure
from riskward.reports.charts.terms import term_shapes
from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly import (
    balance_figures,
    calibration_figures,
    feature_figures,
    tier_figures,
)
from riskward.reports.nightly.baseline_figures import worth
from riskward.reports.nightly.follow_up import follow_up_in_words
from riskward.reports.nightly.model_card import describe
from riskward.reports.nightly.subgroup_figures import subgroups
from riskward.reports.nightly.verdict import Verdict, verdict_on
from riskward.reports.privacy.small_counts import is_small
from riskward.types.figures import Band
from riskward.types.report import NightReport, OutcomeReport
from riskward.types.scorecard import Tier

MAX_NAMED = 4


@dataclass(frozen=True)
class TierRow:
    """A row of the table of tiers. The audit sample has one too."""

    tier: str
    name: str
    action: str
    to_test: int
    band: Band | None
    found: str
    """Its cases, with their denominator."""
    span: int
    """How many tiers the band stands for, from this one down. 0 if the one above has it."""


@dataclass(frozen=True)
class OutcomeSection:
    """The words and charts of one outcome, ready for a template."""

    say: Translator
    outcome: OutcomeReport
    verdict: Verdict
    changes: str
    testing: str
    follow_up: str
    waiting: str
    moves: str
    tiers: Sequence[TierRow]
    """Empty if the list is not to be used."""
    tiers_note: str
    figures: Mapping[str, Figure | None]
    """None where there is too little to show."""
    subgroups: Sequence[Figure]
    card: Mapping[str, str]


def lay_out(report: NightReport, outcome: OutcomeReport, say: Translator) -> OutcomeSection:
    """Turn an outcome's figures into its section."""
    say = say.preferring("future") if outcome.within_days else say
    quality, model = outcome.quality, outcome.model
    verdict = verdict_on(report, outcome, say)
    figures = {
        "curve": calibration_figures.curve(quality, say),
        "drift": calibration_figures.drift(outcome.calibration, say),
        "auc": calibration_figures.ranking_power(outcome.calibration, model, say),
        "totals": balance_figures.totals(outcome.totals, say),
        "months": balance_figures.by_month(outcome.balance, say),
        "prevalence": balance_figures.prevalence(outcome.balance, model, say),
        "hits": tier_figures.hit_rates(quality, say),
        "worth": worth(outcome, say) if verdict.use != "stop" else None,
        "shares": tier_figures.shares(outcome.tier_months, say),
        "capacity": tier_figures.capacity(quality, say),
        "benefit": tier_figures.net_benefit(quality, say),
        "shifts": feature_figures.latest_shifts(outcome.features, say),
        "histories": feature_figures.histories(outcome.features, say),
        "gaps": feature_figures.gaps(outcome.features, say),
        "importances": feature_figures.importances(model, say),
        "shapes": term_shapes(outcome.shapes, say),
    }
    return OutcomeSection(
        say,
        outcome,
        verdict,
        _changes(report, outcome, say),
        _who_was_tested(outcome, say),
        follow_up_in_words(outcome.follow_up, say) if verdict.use != "stop" else "",
        _waiting(outcome, say),
        _commonest_move(outcome, say),
        _tiers(outcome, say) if verdict.use != "stop" else [],
        _tiers_note(outcome, verdict, say),
        {name: each and _agreeing(name, each, verdict, say) for name, each in figures.items()},
        [
            _agreeing("subgroup", each, verdict, say, column)
            for column, each in subgroups(outcome.subgroups, say).items()
        ],
        describe(outcome, model, say) if model else {},
    )


def _agreeing(
    name: str, figure: Figure, verdict: Verdict, say: Translator, column: str = ""
) -> Figure:
    """Keep a figure's own sentence from disagreeing with the verdict.

    A figure of the past year says nothing of a list that is not to be used, nor of the time since a
    change. It then gets a plain title.
    """
    title = say(f"title.{name}", column=column) if f"title.{name}" in say else ""
    if title and verdict.use == "stop":
        return figure.retitled(title)
    if title and verdict.changed_on:
        note = say.sentences(figure.note, verdict.on_the_past(say))
        return replace(figure.retitled(title), note=note)
    if figure.is_adverse:
        return figure.retitled(say.sentences(figure.takeaway, say("title.overruled")))
    return figure


def _changes(report: NightReport, outcome: OutcomeReport, say: Translator) -> str:
    loaded = say(
        "changes.loaded" if report.new_files else "changes.nothing",
        files=report.new_files,
        records=outcome.new_records,
        results=outcome.new_results,
    )
    if not (model := outcome.model):
        return loaded
    change = model.change if model.trained_on == report.night else "none"
    return say.sentences(loaded, say(f"changes.{change}", trained=model.trained_on))


def _waiting(outcome: OutcomeReport, say: Translator) -> str:
    if outcome.waiting != "listed":
        return say(f"waiting.{outcome.waiting}")
    high = outcome.to_test.get("high", 0)
    return say("waiting.some" if high else "waiting.none", high=high)


def _commonest_move(outcome: OutcomeReport, say: Translator) -> str:
    move = next(iter(outcome.moves), None)
    if not move or is_small(move.records):
        return say("moves.few" if move else "moves.none")
    return say("moves.commonest", before=move.from_tier, after=move.to_tier)


def _tiers(outcome: OutcomeReport, say: Translator) -> list[TierRow]:
    bands = outcome.quality.tiers if outcome.quality else ()
    rows = []
    for tier in (*reversed(get_args(Tier)), *(["audit"] if outcome.to_test.get("audit") else [])):
        band = next((band for band in bands if tier in band.tiers and len(bands) > 1), None)
        span = len(band.tiers) * (tier == band.tiers[-1]) if band else 1
        name = say("table.audit") if tier == "audit" else say(f"tier.{tier}").capitalize()
        usual = "future" if outcome.within_days and f"future.{tier}" in say else "action"
        action = outcome.actions.get(tier) or say(f"{usual}.{tier}").capitalize()
        found = say("table.found", positives=band.positives, results=band.results) if band else ""
        to_test = outcome.to_test.get(tier, 0)
        rows.append(TierRow(tier, name, action, to_test, band, found, span))
    if rows[-1].tier == "audit" and rows[0].span == 1:
        rows.insert(1, rows.pop())  # Beside the other people who are to be tested.
    return rows


def _tiers_note(outcome: OutcomeReport, verdict: Verdict, say: Translator) -> str:
    """Say what the table's hit rates rest on, and what its audit sample is."""
    quality = outcome.quality
    audit = say("table.audit_note") if outcome.to_test.get("audit") else ""
    if not quality or len(quality.tiers) < 2:
        return say.sentences(say("table.no_hit_rates"), audit)
    return say.sentences(
        tier_figures.basis(quality, say),
        say("basis.newest") if quality.basis == "results" and outcome.totals["pending"] else "",
        verdict.on_the_past(say),
        say("table.weighted") if outcome.is_estimated else "",
        audit,
    )


def _who_was_tested(outcome: OutcomeReport, say: Translator) -> str:
    """Return a few sentences on the untested, or nothing if there are none to speak of."""
    if not (testing := outcome.testing):
        return ""
    share = say("testing.share", share=testing.tested / (testing.tested + testing.untested))
    named = [
        say(f"testing.way.{way}", feature=feature)
        for feature, way in list((testing.differences or {}).items())[:MAX_NAMED]
    ]
    if testing.is_audited:
        return say.sentences(share, say("testing.audited"))
    if not named:
        return say.sentences(share, "" if testing.differences is None else say("testing.alike"))
    quality = outcome.quality
    return say.sentences(
        share,
        say("testing.differ", ways=named),
        say("testing.estimated"),
        say("testing.prevalence", everyone=quality.observed_rate) if quality else "",
    )
