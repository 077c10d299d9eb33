"""Silence when all is well, and one alert that names the cause when it is not."""

import re
from datetime import date, timedelta

import polars as pl
import pytest

from riskward.jobs.night import run_night
from riskward.models.monitoring.alert_life import follow
from riskward.models.monitoring.deliveries import watch_silence
from riskward.models.monitoring.watch import one_for_all_outcomes
from riskward.paths import SiteFolder
from riskward.types.alert import Alert
from tests.monitoring.conftest import make_month


def test_a_quiet_month_raises_nothing(quiet):
    assert quiet.alerts() == []
    assert "No alert is open" in quiet("alerts", "list")


def test_tripled_odds_are_a_calibration_alert_although_the_ranking_holds(tripled):
    assert tripled.alerts() == [("calibration", "action", None, "open")]
    assert "too low" in tripled.value("select message from open_alerts where severity = 'action'")
    assert tripled.value("select auc from calibration") > 0.72


@pytest.mark.trial
def test_a_changed_analyser_is_one_alert_from_first_sight_until_it_is_put_right(centre):
    shifted = centre.month(0, analyser=0.7)
    centre.night(0, shifted.drop("infected"))
    message = centre.value("select message from alerts where kind = 'feature_shift'")
    told = re.match(
        r"pgi reads (\d+)% higher since (.*); the high tier grew from (\d+)% to (\d+)%", message
    )
    assert int(told[1]) == pytest.approx(14, abs=3)
    assert told[2] in ("30 Jun 2025", "1 Jul 2025", "2 Jul 2025")
    assert int(told[4]) > int(told[3]) + 8
    assert centre.column("select distinct feature from feature_drift where drifted") == ["pgi"]

    centre.night(1, shifted["id", "infected"], centre.month(1, analyser=0.7))
    assert centre.rows("select kind, severity, severity_now from alerts where state = 'open'") == [
        ("feature_shift", "action", "watch")
    ]

    centre.night(2, centre.month(2).drop("infected"))
    assert centre.rows("select raised_on, state from alerts where kind = 'feature_shift'") == [
        (date(2025, 8, 1), "cleared")
    ]


def test_an_analyser_cannot_hide_doubled_odds(centre):
    centre.night(0, centre.month(0, 2000, odds=2, analyser=0.77))
    assert centre.value("select observed_expected from calibration") == pytest.approx(1, abs=0.1)
    assert sorted(centre.alerts()) == [
        ("feature_shift", "action", "pgi", "open"),
        ("prevalence", "action", None, "open"),
    ]


def test_a_feature_that_goes_half_missing_is_named(centre):
    gappy = pl.when(pl.int_range(pl.len()) % 2 == 0).then("pgi")
    centre.night(0, centre.month(0).with_columns(pgi=gappy))
    assert centre.alerts() == [("missingness", "action", "pgi", "open")]
    assert "missing in 50%" in centre.value("select message from alerts")


def test_twelve_results_are_too_few_to_judge(quiet, copy_of):
    centre = copy_of(quiet)
    assert "Too few results to judge" in centre.night(1, centre.month(1, 12), reported=True)
    assert centre.alerts() == [("too_few_results", "watch", None, "open")]
    assert centre.rows("select auc, reason from calibration where period = '2025-08-01'") == [
        (None, "too few results")
    ]


def test_one_small_file_shows_an_absent_column_and_an_unseen_level(centre):
    centre.night(0, centre.month(0, 3).drop("pgi").with_columns(sex=pl.lit("X")))
    assert {
        ("missingness", "action", "pgi", "open"),
        ("feature_shift", "watch", "sex", "open"),
    } <= {*centre.alerts()}
    assert centre.rows("select feature, level, records from unseen_levels") == [("sex", "X", 3)]


def test_an_acknowledged_alert_stays_off_the_list_while_its_cause_lasts(tripled, copy_of):
    centre = copy_of(tripled)
    assert "No alert 7 is open" in centre("alerts", "ack", 7, "--reason", "x", status=2)
    centre("alerts", "ack", 1, "--reason", "an outbreak")
    centre.night(1, centre.month(1, 300, odds=3))
    assert centre.rows("select state, acknowledgement from alerts") == [
        ("acknowledged", "an outbreak")
    ]
    assert "No alert is open" in centre("alerts", "list")
    assert "acknowledged" in centre("alerts", "list", "--all")


def test_a_model_no_better_than_chance_is_an_action(site, checkups):
    records = checkups(300)
    site.load(records.with_columns(pl.col("infected").shuffle(seed=0)), "--model", "logistic")
    site("run")
    assert site.column("select kind from open_alerts where severity = 'action'") == [
        "discrimination"
    ]


@pytest.mark.parametrize(
    ("gap", "silence", "severities"),
    [(1, 4, []), (1, 5, ["watch"]), (1, 9, ["action"]), (30, 55, []), (30, 65, ["watch"])],
)
def test_silence_is_judged_by_how_often_files_come(gap, silence, severities):
    last = date(2025, 1, 1)
    nights = [last - timedelta(gap * back) for back in range(5)]
    assert [a.severity for a in watch_silence(nights, last + timedelta(silence))] == severities


def episodes_after(*nights):
    """Each night is the days since the one before, and the alerts that it found."""
    episodes, night = {}, date(2025, 1, 1)
    for days, found in nights:
        night += timedelta(days)
        for episode in list(follow(list(episodes.values()), found, night)):
            key = episode.alert_id or len(episodes) + 1
            episodes[key] = type(episode)(**vars(episode) | {"alert_id": key})
    return [(each.alert.kind, each.alert.severity, each.state) for each in episodes.values()]


LOW = Alert("calibration", "action", "risks_too_low")
HIGH = Alert("calibration", "action", "risks_too_high")
RISEN = Alert("prevalence", "watch", "prevalence_moved")


@pytest.mark.parametrize(
    ("nights", "states"),
    [
        ([(1, [RISEN]), (1, [LOW]), (1, [RISEN])], ["open"]),
        ([(1, [LOW]), (1, []), (5, [LOW])], ["open"]),
        ([(1, [LOW]), (1, []), (60, [LOW])], ["cleared", "open"]),
        ([(1, [LOW]), (1, [HIGH])], ["cleared", "open"]),
    ],
    ids=["one cause", "a flicker", "again much later", "the other way"],
)
def test_what_makes_a_new_alert(nights, states):
    assert episodes_after(*nights) == [("calibration", "action", state) for state in states]


def test_a_panel_that_goes_missing_stays_one_alert_whichever_test_leads():
    urea, urate = (
        Alert("missingness", "action", "missing_more", subject=name, facts={"since": since})
        for name, since in [("urea", "2024-12-16"), ("urate", "2024-12-18")]
    )
    assert episodes_after((1, [urea]), (1, [urate])) == [("missingness", "action", "open")]


@pytest.mark.trial
def test_without_dates_each_run_is_judged_against_the_last_and_one_shift_is_one_alert(site):
    def undated(month, **change):
        rows = make_month(month, 2000, **change).drop("checkup_date", "true_risk")
        return rows.with_columns(other=pl.col("infected") * (pl.col("age") > 45))

    site.load(undated(0), "--outcome", "infected", "--outcome", "other", "--model", "logistic")
    run_night(SiteFolder(site.root), date.today(), reported=False)
    site.load(undated(1, analyser=0.6))
    run_night(SiteFolder(site.root), date.today(), reported=False)
    assert site.rows("select kind, subject from alerts") == [("feature_shift", "pgi")]


def test_a_panel_is_one_alert_although_each_outcome_misses_another_of_its_tests():
    facts = {"since": "2024-12-16", "found": 0.5}
    alerts = [
        Alert("missingness", "watch", "missing_more", "gout", "urea", facts),
        Alert("missingness", "action", "missing_more", "diabetes", "urate", facts),
    ]
    assert one_for_all_outcomes(alerts) == alerts[1:]
