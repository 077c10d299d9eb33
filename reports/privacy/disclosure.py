"""A report made fit to leave the site. Nothing is drawn or said except from this copy of it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from riskward.reports.privacy.baselines import screen_baseline
from riskward.reports.privacy.follow_up import screen_follow_up
from riskward.reports.privacy.pooling import Divisions
from riskward.reports.privacy.small_counts import (
    SMALLEST_SHOWN,
    gives_away,
    has_small_part,
    is_small,
    masked,
    rounded,
    rows_to_hide,
)
from riskward.reports.privacy.stretches import screen_evidence
from riskward.types.figures import (
    Balance,
    Band,
    Calibration,
    FeatureMonth,
    Quality,
    Subgroup,
    TierMonth,
)
from riskward.types.report import ModelCard, NightReport, OutcomeReport, Testing

Key = TypeVar("Key")


def screen(report: NightReport) -> NightReport:
    """Return a copy of the report from which no count of 1 to 9 people can be worked out."""
    has_few_results = any(_has_few_results(report, outcome) for outcome in report.outcomes)
    # Outcomes share their records, so an exact total of one would give away a part of another.
    total = rounded if has_few_results or any(map(_has_few_records, report.outcomes)) else masked
    # The results that judge a lone outcome say nothing of how many records have none.
    judged = total if has_few_results or len(report.outcomes) > 1 else masked
    return replace(
        report,
        alerts=tuple(
            replace(each, evidence=each.evidence and screen_evidence(each.evidence, judged))
            for each in report.alerts
        ),
        issues=tuple(replace(issue, cells=masked(issue.cells)) for issue in report.issues),
        outcomes=tuple(_outcome(outcome, total, judged) for outcome in report.outcomes),
    )


def _has_few_records(outcome: OutcomeReport) -> bool:
    tables = outcome.to_test, outcome.unscored, outcome.totals
    has_few_new = gives_away([outcome.new_records, outcome.new_results])
    return has_few_new or any(is_small(count) for table in tables for count in table.values())


def _has_few_results(report: NightReport, outcome: OutcomeReport) -> bool:
    # All results, those learned from and those judged on overlap, and may differ by only a few.
    splits = [(outcome.totals["positive"], outcome.totals["negative"])]
    if model := outcome.model:
        splits.append((model.positives, model.records - model.positives))
    if judged := outcome.quality and outcome.quality.overall:
        splits.append((judged.positives, judged.results - judged.positives))
    if tiers := outcome.quality and outcome.quality.tiers:
        positives = sum(band.positives for band in tiers)
        splits.append((positives, sum(band.results for band in tiers) - positives))
    for each in report.alerts:
        since = each.evidence and each.evidence.results
        if since and each.alert.outcome == outcome.name:
            splits.append((round(since.total), since.records - round(since.total)))
    return is_small(outcome.new_results) or any(map(gives_away, zip(*splits, strict=True)))


def _outcome(
    outcome: OutcomeReport, total: Callable[[int], int], judged: Callable[[int], int]
) -> OutcomeReport:
    quality = outcome.quality and _quality(outcome.quality, judged)
    # A comparison tells the high tier's counts, so that tier must be fit to show by itself.
    has_high = quality and len(quality.tiers) > 1 and quality.tiers[-1].tiers == ("high",)
    return replace(
        outcome,
        model=outcome.model and _model(outcome.model, total),
        to_test=_each(outcome.to_test, masked),
        unscored=_each(outcome.unscored, total),
        totals=_each(outcome.totals, total),
        new_records=total(outcome.new_records),
        new_results=total(outcome.new_results),
        quality=quality,
        baselines=tuple(screen_baseline(each, judged) for each in outcome.baselines if has_high),
        calibration=_calibration(outcome.calibration),
        balance=_balance(outcome.balance),
        tier_months=tuple(map(_tier_month, outcome.tier_months)),
        moves=tuple(replace(move, records=rounded(move.records)) for move in outcome.moves),
        features=tuple(
            replace(drift, months=tuple(map(_feature_month, drift.months)))
            for drift in outcome.features
        ),
        follow_up=outcome.follow_up and screen_follow_up(outcome.follow_up),
        testing=outcome.testing and _testing(outcome.testing),
        # The name of a rare level is itself a row's value.
        subgroups=tuple(_subgroup(s) for s in outcome.subgroups if s.records >= SMALLEST_SHOWN),
    )


def _each(counts: Mapping[Key, int], hide: Callable[[int], int]) -> dict[Key, int]:
    return {key: hide(count) for key, count in counts.items()}


def _model(model: ModelCard, total: Callable[[int], int]) -> ModelCard:
    return replace(
        model,
        records=total(model.records),
        positives=total(model.positives),
        prevalence=round(model.prevalence, 3),
    )


def _testing(testing: Testing) -> Testing | None:
    """Leave a few untested people undescribed, and round so that the share gives no count."""
    if is_small(testing.tested) or is_small(testing.untested):
        return None
    return replace(testing, tested=rounded(testing.tested), untested=rounded(testing.untested))


def _quality(quality: Quality, total: Callable[[int], int]) -> Quality | None:
    results, positives = quality.overall.results, quality.overall.positives
    if has_small_part(positives, results):
        return None
    divisions = Divisions(results, positives)
    # In order of need: what comes first is pooled least.
    return replace(
        quality,
        overall=replace(quality.overall, results=total(results), positives=total(positives)),
        tiers=tuple(_band(band, total) for band in divisions.pool(quality.tiers)),
        curve=divisions.pool(quality.curve),
        capacity=divisions.thin(quality.capacity),
    )


def _band(band: Band, total: Callable[[int], int]) -> Band:
    return replace(band, results=total(band.results), positives=total(band.positives))


def _calibration(months: tuple[Calibration, ...]) -> tuple[Calibration, ...]:
    hidden = rows_to_hide([(m.positives, m.results - m.positives) for m in months])
    return tuple(
        replace(month, observed_expected=None, slope=None, auc=None) if index in hidden else month
        for index, month in enumerate(months)
    )


def _balance(months: tuple[Balance, ...]) -> tuple[Balance, ...]:
    """Round the counts, because the height of a bar can be read from the page's source."""
    hidden = rows_to_hide([(month.positives, month.negatives) for month in months])
    return tuple(
        Balance(
            month.period,
            positives=rounded(month.positives),
            negatives=rounded(month.negatives),
            pending=rounded(month.pending),
            untested=rounded(month.untested),
            prevalence=None if index in hidden else month.prevalence,
        )
        for index, month in enumerate(months)
    )


def _tier_month(month: TierMonth) -> TierMonth:
    counts = month.high, month.medium, month.low
    return TierMonth(month.period, *((0, 0, 0) if any(map(is_small, counts)) else counts))


def _feature_month(month: FeatureMonth) -> FeatureMonth:
    missing = round(month.records * (month.missing_share or 0))
    return replace(
        month,
        missing_share=None if has_small_part(missing, month.records) else month.missing_share,
        shift=None if is_small(month.records - missing) else month.shift,
    )


def _subgroup(group: Subgroup) -> Subgroup:
    high = round(group.records * (group.share_high or 0))
    found = round(group.positives * group.sensitivity.value) if group.sensitivity else 0
    too_few = has_small_part(group.positives, group.results)
    return replace(
        group,
        records=rounded(group.records),
        results=rounded(group.results),
        share_high=None if has_small_part(high, group.records) else group.share_high,
        observed_expected=None if too_few else group.observed_expected,
        sensitivity=None
        if too_few or has_small_part(found, group.positives)
        else group.sensitivity,
    )
