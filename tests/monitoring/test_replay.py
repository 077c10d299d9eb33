"""What would have happened, on a site's own history."""

import polars as pl
import pytest

from riskward import Site
from tests.monitoring.conftest import make_month


@pytest.mark.trial
def test_a_replay_finds_a_past_shift_when_it_happened_and_leaves_the_site_alone(site):
    months = [make_month(month, 600, odds=1 if month < 0 else 3) for month in range(-3, 2)]
    site.load(pl.concat(months).drop("true_risk"), "--model", "logistic")
    before = site.contents()
    output = site("replay", "--start", "2025-06-01", "--every", 45, "--lag", 3)
    assert "assumed to come 3 days after" in output
    [alert] = [line for line in output.splitlines() if "action" in line]
    assert alert.startswith("2025-07-16")
    assert "calibration" in alert
    assert site.contents() == before
    assert not (site.root / ".riskward" / "replay").exists()


@pytest.mark.trial
def test_a_replay_tells_the_same_whether_or_not_its_nights_are_published(site, tmp_path):
    months = [make_month(month, 600, odds=1 if month < 0 else 3) for month in range(-3, 2)]
    site.load(pl.concat(months).drop("true_risk"), "--model", "logistic")
    quick = Site(site.root).replay(every=45)
    kept = Site(site.root).replay(every=45, keep=tmp_path / "kept")
    assert (quick.nights, quick.events) == (kept.nights, kept.events)
    assert quick.overall[0].log_loss == pytest.approx(kept.overall[0].log_loss)
    assert Site(tmp_path / "kept").last_night().night == kept.nights[-1]
    assert (tmp_path / "kept" / "reports" / "latest.html").exists()


@pytest.mark.trial
def test_a_replay_leaves_out_those_who_are_not_eligible(site):
    records = pl.concat(make_month(month, 400) for month in range(-3, 0)).drop("true_risk")
    site.load(records, "--model", "logistic")
    site.set("outcomes.infected", 'eligible = "age >= 50"')
    months = Site(site.root).replay(every=45).months
    assert sum(month.records for month in months) == (records["age"] >= 50).sum()


def test_a_replay_needs_dates(site, checkups):
    site.load(checkups())
    assert "at least two dates" in site("replay", status=2)


def test_on_nhanes_the_prevalence_rises_and_retraining_beats_a_frozen_model(site, data):
    columns = ["SEQN", "cycle_start", "age", "sex", "BMXBMI", "BMXWAIST", "LBDHDD", "hba1c_ge_6_5"]
    cycles = pl.read_csv(
        data / "nhanes" / "hba1c_2001_2018.csv", columns=columns, infer_schema=False
    )
    options = "--outcome", "hba1c_ge_6_5", "--id", "SEQN", "--date", "cycle_start"
    site.load(cycles.filter(pl.col("cycle_start") < "2010"), *options, "--model", "logistic")
    played = Site(site.root).replay(lag=0)
    prevalence = [round(month.prevalence, 3) for month in played.months]
    assert prevalence == [0.059, 0.065, 0.061, 0.098, 0.093]
    told = [e for e in played.events if e.what.endswith(("prevalence", "calibration"))]
    assert 2007 in [event.night.year for event in told]
    assert played.overall[0].log_loss < played.overall[0].frozen_log_loss
