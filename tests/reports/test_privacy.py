"""If two nights that differ in a small count give the same words and pictures, none can tell it."""

from dataclasses import replace
from datetime import date
from itertools import combinations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from riskward.reports.nightly.rendered import RenderedReport
from riskward.reports.privacy.disclosure import screen
from riskward.reports.privacy.pooling import Divisions
from riskward.reports.privacy.small_counts import rows_to_hide
from riskward.types.alert import Alert
from riskward.types.evidence import Correction, Evidence, Stretch
from riskward.types.figures import Band, CapacityStep, Estimate, TierMove
from riskward.types.report import ReportedAlert

quick = settings(derandomize=True, max_examples=100)
tables = st.lists(st.tuples(st.integers(0, 25), st.integers(1, 25)), min_size=1, max_size=8)


def told(report):
    rendered = RenderedReport.of(report, "en")
    return [part.get_content() for part in rendered.mail().walk() if not part.is_multipart()]


def exactly(value):
    return Estimate(value, value, value)


def band(positives, negatives, *tiers):
    results = positives + negatives
    return Band(results, results, positives, 0.1, exactly(positives / results), tiers)


def few_waiting(outcome, n):
    return {
        "to_test": {"high": n},
        "totals": {**outcome.totals, "pending": n},
    }


def few_unscored(outcome, n):
    return {"unscored": {"not eligible": n}, "totals": {**outcome.totals, "pending": 398 + n}}


def few_positives_at_low_risk(outcome, n):
    bands = (band(n, 900 - n, "low"), band(140 - n, 600 + n, "medium"), outcome.quality.tiers[2])
    step = replace(outcome.quality.capacity[1], positives=280 - n, share_found=exactly(1 - n / 280))
    capacity = (outcome.quality.capacity[0], step)
    return {"quality": replace(outcome.quality, tiers=bands, curve=bands, capacity=capacity)}


def few_in_a_month(outcome, n):
    month = replace(outcome.balance[-1], positives=n, prevalence=exactly(n / (430 + n)))
    judged = replace(outcome.calibration[-1], positives=n, observed_expected=exactly(n / 35))
    return {
        "balance": (*outcome.balance[:-1], month),
        "calibration": (*outcome.calibration[:-1], judged),
        "tier_months": (*outcome.tier_months[:-1], replace(outcome.tier_months[-1], high=n)),
    }


def few_new_results(outcome, n):
    totals = {**outcome.totals, "positive": 280, "negative": 1718 + n}
    return {"new_results": n, "totals": totals, "model": replace(outcome.model, records=1998)}


def few_new_without_a_result(outcome, n):
    return {"new_records": 118 + n, "new_results": 118}


def few_positives_since_a_change(n):
    days = [date(2026, 8, day) for day in (1, 12, 24)]
    history = tuple(
        Stretch(day, day, 300, found, found, 45)
        for day, found in zip(days, (40, n, 0), strict=True)
    )
    moved = Correction(days[2], 0.5, None, 0, n)
    evidence = Evidence(days[1], "positive", history, history[1].joined(history[2]), (moved,))
    facts = {"since": "2026-08-12", "found": 0.1, "expected": 0.2}
    alert = Alert("prevalence", "watch", "prevalence_moved", "infected", facts=facts)
    return ReportedAlert(alert, days[2], 1, evidence)


def few_moved(outcome, n):
    return {"moves": (TierMove("low", "high", n),)}


def few_missing(outcome, n):
    pgi = outcome.features[0]
    return {"features": (replace(pgi, months=(replace(pgi.months[0], missing_share=n / 500),)),)}


def few_in_a_subgroup(outcome, n):
    group = outcome.subgroups[0]
    return {
        "subgroups": (
            replace(group, level=f"rare level {n}", records=n),
            replace(
                group, positives=n, observed_expected=exactly(n / 8), sensitivity=exactly(1 / n)
            ),
            replace(group, share_high=n / 1000, sensitivity=exactly(1 - n / 140)),
        )
    }


@pytest.mark.parametrize(
    "change",
    [
        few_waiting,
        few_unscored,
        few_positives_at_low_risk,
        few_in_a_month,
        few_new_results,
        few_new_without_a_result,
        few_moved,
        few_missing,
        few_in_a_subgroup,
    ],
)
def test_a_small_count_cannot_be_told_from_another_but_a_large_one_can(report, change):
    outcome = report().outcomes[0]
    two, six, twenty, sixty = (told(report(**change(outcome, n))) for n in (2, 6, 20, 60))
    assert two == six
    assert twenty != sixty


def test_an_alerts_evidence_hides_small_counts_too(report):
    two, six, twenty, sixty = (
        told(replace(report(), alerts=(few_positives_since_a_change(n),))) for n in (2, 6, 20, 60)
    )
    assert two == six
    assert twenty != sixty


def test_counts_are_exact_while_nothing_is_small(report):
    shown = screen(report()).outcomes[0]
    assert (shown.quality.tiers[-1].positives, shown.totals["positive"]) == (140, 562)


def is_safe(positives, negatives):
    return not (0 < positives < 10 or 0 < negatives < 10)


@quick
@given(tables, st.integers(0, 8))
def test_no_two_cuts_of_tiers_and_curves_differ_by_a_small_count(table, first_high):
    positives, negatives = map(sum, zip(*table, strict=True))
    assume(is_safe(positives, negatives))
    halves = [half for half in (table[:first_high], table[first_high:]) if half]
    steps, found, tested = [], 0, 0
    for row in reversed(table):
        found, tested = found + row[0], tested + sum(row)
        steps.append(CapacityStep(0, tested, found, 0, exactly(0), exactly(0), 0))

    divisions = Divisions(tested, found)
    tiers = divisions.pool([band(*map(sum, zip(*half, strict=True))) for half in halves])
    curve = divisions.pool([band(*row) for row in table])
    cuts = [(step.results, step.positives) for step in divisions.thin(steps)]
    for bands in (tiers, curve):
        assert sum(b.results for b in bands) == tested
        assert all(b.rate.value == pytest.approx(b.positives / b.results) for b in bands)
        above = [bands[start:] for start in range(len(bands) + 1)]
        cuts += [(sum(b.results for b in top), sum(b.positives for b in top)) for top in above]
    for (n, k), (m, j) in combinations(cuts, 2):
        assert is_safe(abs(k - j), abs(n - m) - abs(k - j))


def test_a_second_row_is_hidden_when_the_total_would_give_the_first_back():
    assert rows_to_hide([(30, 200), (3, 90), (12, 100)]) == {1, 2}
    assert rows_to_hide([(30, 200), (0, 90), (12, 100)]) == set()
