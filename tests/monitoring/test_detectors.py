"""The detectors on arrays, where many seeds are cheap."""

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from riskward.models.metrics.logistic import expit, log_losses
from riskward.models.monitoring.cusum import run_chart, simulate_limit
from riskward.models.monitoring.evaluation import evaluate
from riskward.models.monitoring.feature_shifts import find_feature_shifts
from riskward.models.monitoring.prevalence import find_prevalence_shift
from riskward.models.monitoring.shifts import find_shifts
from riskward.models.monitoring.signals import signals
from riskward.models.monitoring.verification import verification_weights
from riskward.types.alert_kinds import alert_for
from riskward.types.monitoring import Checkups, Results


def calendar(days, a_day):
    return np.repeat(np.arange(20_000, 20_000 + days), a_day)


def shifts_in(days, **columns):
    checkups = Checkups(days, pl.DataFrame(columns, nan_to_null=True))
    return find_shifts(signals(checkups), days[-1] - 91, ())


def results(seed, days, offset=0.0):
    random = np.random.default_rng(seed)
    logits = random.normal(-2.3, 0.9, len(days))
    labels = random.random(len(days)) < expit(logits + offset)
    return Results(days, logits, labels.astype(float), np.ones(len(days)))


@pytest.mark.parametrize("history", [45, 200, 760])
@pytest.mark.parametrize("amplitude", [0.0, 0.3, 0.5])
def test_seasons_are_not_shifts(history, amplitude):
    random, days = np.random.default_rng(history), calendar(history, 20)
    labs = {
        str(phase): amplitude * np.sin(2 * np.pi * days / 365.25 + phase)
        + random.normal(size=len(days))
        for phase in range(6)
    }
    assert shifts_in(days, **labs, skewed=np.exp(labs["0"])) == []


@pytest.mark.parametrize("years", [1, 2, 3])
def test_a_season_that_starts_on_one_day_each_year_is_learned(years):
    random, days = np.random.default_rng(0), calendar(years * 365 + 30, 60)
    winter = (days - days[0]) % 365 < 90
    assert shifts_in(days, lab=0.6 * winter + random.normal(size=len(days))) == []


def test_only_an_alert_on_a_features_values_lowers_the_bar_for_them():
    days = calendar(60, 30)
    noise, is_after = np.random.default_rng(0).normal(size=len(days)), days >= days[-1] - 14
    steps = [
        signals(Checkups(days, pl.DataFrame({"lab": noise + size * is_after})))
        for size in np.linspace(0, 1, 21)
    ]

    def found(*causes):
        standing = [alert_for(cause, severity="watch", subject="lab") for cause in causes]
        return sum(
            len(find_feature_shifts(each, None, standing, days[0], ()).site_wide) for each in steps
        )

    assert 0 < found() == found("missing_more", "tests_ordered") < found("reads_in_percent")


@pytest.mark.parametrize("history", [30, 730])
def test_a_step_is_dated_and_sized_in_its_own_units(history):
    random, days = np.random.default_rng(1), calendar(history + 30, 60)
    onset = days[0] + history
    lab = random.normal(50, 10, len(days)) + 2 * np.sin(2 * np.pi * days / 365.25)
    lab[::997] = 100_000
    (shift,) = shifts_in(days, lab=lab + 5 * (days >= onset), other=random.normal(size=len(days)))
    assert (shift.feature, shift.aspect) == ("lab", "location")
    assert abs(shift.step.onset - onset) <= 1
    assert shift.found - shift.expected == pytest.approx(5, abs=1.2)


@pytest.mark.parametrize("apart", [1, 30, 730])
def test_two_dates_are_enough_to_see_a_step(apart):
    random, days = np.random.default_rng(2), np.repeat([20_000, 20_000 + apart], 2000)
    lab = random.normal(size=4000) + 0.6 * (days > days[0])
    assert [shift.feature for shift in shifts_in(days, lab=lab)] == ["lab"]


def test_each_way_of_changing_is_told_apart():
    random, days = np.random.default_rng(3), calendar(120, 50)
    late, draw = days >= days[0] + 90, lambda: random.normal(size=len(days))
    found = shifts_in(
        days,
        noisy=draw() * np.where(late, 1.6, 1),
        gappy=np.where(late & (draw() > 0), np.nan, draw()),
        branch=np.where(draw() > np.where(late, -0.8, 0), "north", "south"),
        steady=draw(),
    )
    assert {(shift.feature, shift.aspect, shift.level) for shift in found} == {
        ("noisy", "spread", None),
        ("gappy", "missing", None),
        ("branch", "level", "north"),
    }


def test_a_step_that_was_put_right_is_over():
    random, days = np.random.default_rng(4), calendar(300, 50)
    faulty = (days >= days[-1] - 60) & (days < days[-1] - 20)
    assert shifts_in(days, lab=random.normal(size=len(days)) + 0.7 * faulty) == []


def test_one_unusual_day_is_not_a_shift():
    random, days = np.random.default_rng(5), calendar(100, 150)
    assert shifts_in(days, age=random.normal(size=len(days)) + (days == days[-1])) == []


def test_the_cusum_limit_gives_the_run_length_that_was_asked_for():
    stream = results(6, calendar(1, 400_000))
    rivals = stream.logits + np.log(2)
    limit = simulate_limit(stream.logits, rivals, run_length=5000)
    value, alarms = 0.0, 0
    for gain in log_losses(stream.logits, stream.labels) - log_losses(rivals, stream.labels):
        value = max(0.0, value + gain)
        if value >= limit:
            value, alarms = 0.0, alarms + 1
    assert alarms == pytest.approx(400_000 / 5000, rel=0.3)


def test_the_cusum_dates_doubled_odds_and_falls_when_they_end():
    days = calendar(200, 60)
    stream = results(7, days, np.log(2) * ((days >= 20_100) & (days < 20_150)))

    def chart(last):
        seen = stream[: int((days < last).sum())]
        return run_chart(seen.days, seen.logits, seen.logits + np.log(2), seen.labels, 0.02)

    assert chart(20_100).onset is None
    assert chart(20_130).onset == pytest.approx(20_100, abs=4)
    assert chart(20_200).onset is None


def test_a_rise_in_prevalence_shows_on_one_date_every_two_years():
    rates = pl.DataFrame({"day": [0, 730, 1461, 2191], "cases": [413.0, 429, 396, 630]})
    rates = rates.with_columns(period="day", weight=6500.0, squares=6500.0)
    assert find_prevalence_shift(rates[:3]) is None
    assert find_prevalence_shift(rates).onset == 2191


@pytest.mark.parametrize(("days", "told"), [(3, False), (14, True)])
def test_a_rise_in_prevalence_must_last(days, told):
    cases = np.random.default_rng(0).binomial(200, [0.24] * 500 + [0.36] * days)
    rates = pl.DataFrame(
        {"day": np.arange(len(cases)), "weight": 200.0, "squares": 200.0, "cases": 1.0 * cases}
    )
    assert (
        find_prevalence_shift(rates.with_columns(period=pl.col("day") // 30)) is not None
    ) == told


def test_the_figures_are_scikit_learns():
    stream = results(8, calendar(1, 3000), 0.4)
    weights = np.random.default_rng(8).choice([1.0, 20.0], 3000)
    figures = evaluate(Results(stream.days, stream.logits, stream.labels, weights))
    y, risks = stream.labels, expit(stream.logits)
    line = LogisticRegression(C=np.inf, tol=1e-9).fit(stream.logits[:, None], y, weights)
    assert figures["slope"] == pytest.approx(line.coef_[0, 0], abs=1e-4)
    assert weights @ expit(stream.logits + figures["intercept"]) == pytest.approx(weights @ y)
    for name, slow in {
        "auc": roc_auc_score,
        "brier": brier_score_loss,
        "log_loss": log_loss,
    }.items():
        assert figures[name] == pytest.approx(slow(y, risks, sample_weight=weights))


def test_intervals_cover_the_truth_under_weights():
    covered = []
    for seed in range(200):
        stream = results(seed, calendar(1, 6000))
        chance = np.where(stream.logits > -1.5, 1, 0.2)
        tested = np.random.default_rng(seed + 1000).random(6000) < chance
        parts = (stream.days, stream.logits, stream.labels, 1 / chance)
        figures = evaluate(Results(*(part[tested] for part in parts)))
        covered.append(
            [
                figures[f"{name}_lower"] <= truth <= figures[f"{name}_upper"]
                for name, truth in {"intercept": 0, "slope": 1, "auc": 0.7267}.items()
            ]
        )
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.04)


@pytest.mark.parametrize(
    ("high", "audit", "others", "weights"),
    [
        (100, 90, 810, [1, 1, 1]),
        (100, 90, 0, [1, 10, 0]),
        (100, 90, 200, [1, 10, 0]),
        (50, 45, 405, [1, 1, 1]),
        (100, 0, 0, None),
        (100, 9, 81, None),
        (8, 3, 6, None),
        (0, 0, 3, [1, 1, 1]),
    ],
    ids=[
        "everyone",
        "as asked",
        "and hunches",
        "half of all",
        "no audit",
        "hunches alone",
        "a few by chance",
        "stragglers",
    ],
)
def test_who_stands_for_the_untested(high, audit, others, weights):
    strata = pl.DataFrame(
        {
            "period": [1, 1, 1],
            "tier": ["high", "low", "low"],
            "audit": [False, True, False],
            "records": [100, 90, 810],
            "results": [high, audit, others],
        }
    )
    weighted = verification_weights(strata)
    assert weighted["fair"].all() == (weights is not None)
    if weights:
        assert weighted["weight"].to_list() == pytest.approx(weights)
