"""Cuts and figures hold for everyone who is scored, although doctors test those who look ill."""

import re
from datetime import date
from email import message_from_bytes
from email.policy import default

import numpy as np
import polars as pl
import pytest

from tests.monitoring.conftest import Centre, first_of, make_month

SHARES = "select tier, case_share from recent_tier_outcomes"


def chosen(months, *, strictness=2.0, odds=1.0):
    """Checkups of which about a fifth have a result, mostly the old and those with a high pgi."""
    rows = pl.concat(make_month(month, odds=odds) for month in months)
    concern = (rows["pgi"] - 70) / 14 + (rows["age"] - 50) / 11
    luck = np.random.default_rng(months[0] + 50).logistic(size=len(rows))
    return rows.with_columns(infected=pl.when(concern + luck > strictness).then("infected"))


def true_shares(centre, checkups, score="arg_min"):
    tiers = centre.rows(f"select record_id, {score}(tier, score_id) from scores group by 1")
    tiered = checkups.join(pl.DataFrame(tiers, ["id", "tier"], orient="row"), "id")
    total = checkups["true_risk"].sum()
    return dict(tiered.group_by("tier").agg(pl.col("true_risk").sum() / total).rows())


def found(folder, history, night, *options):
    centre = Centre(folder / "site")
    centre.init(history.drop("true_risk"), *options)
    centre("run", "--as-of", night)
    return centre


@pytest.fixture(scope="module")
def history():
    return chosen(range(-6, 0))


@pytest.fixture(scope="module")
def selective(tmp_path_factory, history):
    return found(tmp_path_factory.mktemp("selective"), history, first_of(0))


def test_a_first_night_describes_everyone(selective, history):
    truth, prevalence = true_shares(selective, history), history["true_risk"].mean()
    assert history["infected"].mean() > 1.5 * prevalence
    assert dict(selective.rows(SHARES)) == pytest.approx(truth, abs=0.05)
    assert truth["low"] < 0.15
    for query in (
        "select prevalence from models",
        "select observed_rate from recent_calibration",
        "select avg(prevalence) from class_balance",
    ):
        assert selective.value(query) == pytest.approx(prevalence, abs=0.025)
    [(threshold, tested, cases)] = selective.rows(
        "select threshold, share_tested, share_found from recent_capacity_curve"
        " order by abs(share_tested - 0.4) limit 1"
    )
    above = selective.column(f"select record_id from current_risk where risk >= {threshold}")
    reached = history.filter(pl.col("id").is_in(above))["true_risk"]
    assert tested == pytest.approx(len(reached) / len(history), abs=0.03)
    assert cases == pytest.approx(reached.sum() / history["true_risk"].sum(), abs=0.05)


def test_the_report_says_who_was_tested_and_how_the_rest_differ(selective, history):
    [mail] = (selective.root / "reports" / "outbox").glob("*.eml")
    text = message_from_bytes(mail.read_bytes(), policy=default).get_body(["plain"]).get_content()
    share = history.filter(pl.col("checkup_date") < date(2025, 6, 1))["infected"].is_not_null()
    for report in (text, (selective.root / "reports" / "latest.html").read_text(encoding="utf-8")):
        [told] = re.findall(r"(\d+)% of the checkups, not counting", report)
        assert int(told) == pytest.approx(100 * share.mean(), abs=1)
        assert all(words in report for words in ("lower pgi", "lower age"))
        assert "lower wbc" not in report


@pytest.mark.trial
def test_later_months_and_a_correction_describe_everyone(selective, copy_of):
    centre, later = copy_of(selective), chosen(range(4), odds=2)
    centre.night(5, later)
    assert dict(centre.rows(SHARES)) == pytest.approx(true_shares(centre, later), abs=0.05)
    assert centre.value("select basis from recent_calibration") == "results"
    prevalence = centre.value(
        "select avg(prevalence) from class_balance where period >= '2025-07-01'"
    )
    assert prevalence == pytest.approx(later["true_risk"].mean(), abs=0.035)
    assert centre.value("select change from models where in_service") != "first"
    newest = chosen([6], odds=2)
    centre.night(6, newest.drop("infected"))
    assert true_shares(centre, newest)["low"] < 0.15


def test_without_dates_the_untested_count_too(tmp_path):
    history = chosen(range(-6, 0), strictness=2.8).drop("checkup_date")
    centre = found(tmp_path, history, first_of(0))
    assert dict(centre.rows(SHARES)) == pytest.approx(true_shares(centre, history), abs=0.05)
    assert "lower pgi" in (centre.root / "reports" / "latest.html").read_text(encoding="utf-8")


@pytest.mark.trial
def test_the_pending_count_only_once_they_have_gone_untested(tmp_path):
    month = chosen([-1], strictness=1)
    centre = found(tmp_path, month, first_of(0), "--model", "logistic")
    assert centre.rows("select tested_share, untested_differ from models") == [(1, {})]
    assert "Who was tested" not in (centre.root / "reports" / "latest.html").read_text("utf-8")
    for _ in range(2):
        centre.night(1)
    assert centre.rows("select in_service, tested_share < 0.5 from models order by model_id") == [
        (False, False),
        (True, True),
    ]
    assert true_shares(centre, month, "arg_max")["low"] < 0.15
