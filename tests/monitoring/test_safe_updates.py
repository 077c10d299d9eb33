"""An update reaches the worklist only if it is believable, and only where it applies."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder

SERVING = "select model_id from models where in_service"
WAITING = "select cause from open_alerts where kind = 'model_waiting'"


@pytest.fixture(scope="module")
def leapt(founded, copy_of):
    """After a month in which the odds rose tenfold. Read it only."""
    centre = copy_of(founded)
    centre.night(0, centre.month(0, odds=10))
    return centre


@pytest.mark.trial
def test_odds_that_leap_wait_night_after_night_until_a_person_promotes(leapt, copy_of):
    centre = copy_of(leapt)
    assert "models promote 2" in centre.value(
        "select message from alerts where cause = 'odds_leap'"
    )
    centre.night(1, centre.month(1, odds=1.5), reported=True)
    assert (centre.value(SERVING), centre.column(WAITING)) == (1, ["odds_leap"])
    centre("models", "promote", 3)
    assert (centre.value(SERVING), centre.column(WAITING)) == (3, [])


def test_an_update_stops_waiting_when_its_results_are_voided(leapt, copy_of):
    centre = copy_of(leapt)
    centre("loads", "void", 2)
    centre.night(0)
    assert (centre.value(SERVING), centre.column(WAITING)) == (1, [])


def test_a_leap_cannot_come_in_by_steps(tripled, copy_of):
    centre = copy_of(tripled)
    centre.night(1, centre.month(1, odds=9))
    assert (centre.value(SERVING), centre.column(WAITING)) == (2, ["odds_leap"])


def test_a_leap_in_auc_waits(centre):
    month = centre.month(0)
    centre.night(0, month.with_columns(infected=(pl.col("true_risk") > 0.33).cast(int)))
    assert (centre.value(SERVING), centre.column(WAITING)) == (1, ["auc_leap"])


@pytest.mark.trial
def test_a_correction_for_a_shifted_reading_spares_the_checkups_from_before_it(centre):
    before, since = centre.month(0, 300, seed=1), centre.month(1, 300, analyser=1, seed=1)
    centre.night(0, centre.month(0), before.drop("infected"))
    centre.night(1, centre.month(1, analyser=1))
    [(onset, earlier)] = centre.rows(
        "select applies_from, earlier_model_id from models where in_service"
    )
    assert abs(onset - date(2025, 8, 1)) <= timedelta(2)
    assert earlier == 1
    late = centre.month(0, 300, seed=2)
    centre.night(1, since.drop("infected"), late.drop("infected"))
    risks = dict(centre.rows("select record_id, risk from current_risk"))
    for checkups in (before, late, since):
        mean = np.mean([risks[each] for each in checkups["id"]])
        assert mean == pytest.approx(checkups["true_risk"].mean(), rel=0.15)
    assert centre.value(
        "select max(abs(total - logit)) from scores natural join"
        " (select score_id, sum(contribution) as total from score_terms group by 1)"
    ) == pytest.approx(0, abs=1e-9)


@pytest.mark.trial
def test_a_model_made_under_a_wrong_clock_leaves_service(centre):
    today, recent = date.today(), centre.month(0, 900)
    is_back = (pl.col("infected") == 1) | (pl.int_range(pl.len()) % 5 < 2)
    recent = recent.with_columns(
        checkup_date=pl.col("checkup_date") + (today - date(2025, 7, 31)),
        infected=pl.when(is_back).then("infected"),
    )
    centre.drop(recent.drop("true_risk"))
    run_night(SiteFolder(centre.root), today + timedelta(365), reported=False)
    assert centre.value(SERVING) == 2
    centre("run")
    assert centre.value(SERVING) == 1
    assert centre.column("select distinct model_id from current_risk") == [1]
    assert "wrong clock" in centre("models", "promote", 2, status=2)


@pytest.mark.trial
def test_the_summaries_do_not_depend_on_the_order_of_the_rows(founded, copy_of):
    month = founded.month(0, odds=2)
    month = month.with_columns(infected=pl.when(pl.col("age") > 45).then("infected"))
    one, other = copy_of(founded), copy_of(founded)
    for each in (one, other):
        each.set("resources", "threads = 2")
    one.night(1, month)
    other.night(1, month.reverse())
    for table in ("cusum", "store.tallies", "store.daily_results", "store.quality"):
        query = f"from {table} order by all"
        assert one.rows(query) == other.rows(query) != []
