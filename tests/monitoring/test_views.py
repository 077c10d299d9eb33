"""Every figure is a view, and agrees with the records behind it."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score


def test_calibration_is_that_of_the_judged_scores(quiet):
    risks, labels = np.array(quiet.rows("select risk, label from judged_scores")).T
    for view in ("calibration", "recent_calibration"):
        [row] = quiet.rows(f"select results, observed_expected, auc, brier from {view}")
        slow = (
            labels.sum() / risks.sum(),
            roc_auc_score(labels, risks),
            np.mean((labels - risks) ** 2),
        )
        assert row == pytest.approx((1200, *slow))
    curve = quiet.rows("select sum(results), sum(share * observed_rate) from calibration_curve")
    assert curve == [pytest.approx((1200, labels.mean()))]


def test_the_capacity_curve_counts_everyone_above_each_threshold(quiet):
    risks, labels = np.array(quiet.rows("select risk, label from judged_scores")).T
    rows = quiet.rows("select threshold, tests, cases_found, net_benefit from capacity_curve")
    assert len(rows) > 20
    for threshold, *figures in rows:
        tests, found = (risks >= threshold).sum(), labels[risks >= threshold].sum()
        benefit = (found - (tests - found) * threshold / (1 - threshold)) / len(risks)
        assert figures == pytest.approx([tests, found, benefit])


def test_subgroups_are_those_that_the_settings_name(quiet):
    rows = quiet.rows(
        "select subgroup, level, results, sensitivity from recent_subgroup_performance"
    )
    assert [row[:2] for row in rows] == [
        ("age", "40 to <60"),
        ("age", "60+"),
        ("age", "<40"),
        ("sex", "F"),
        ("sex", "M"),
    ]
    assert rows[1][2:] == pytest.approx(
        quiet.rows(
            "select count(*), avg((tier = 'high')::int) filter (label = 1) "
            "from judged_scores join clean_records using (record_id) where age >= 60"
        )[0]
    )


def test_a_subgroup_that_is_no_column_is_refused(centre):
    centre.edit('["sex"]', '["sxe"]')
    assert '"sxe" cannot make subgroups' in centre("run", status=2)


def test_a_first_night_shows_its_cross_validation(founded):
    assert founded.rows("from calibration") == []
    [(basis, auc)] = founded.rows("select basis, auc from recent_calibration")
    assert (basis, auc) == (
        "cross-validation",
        pytest.approx(founded.value("select auc from models")),
    )
    assert founded.value("select count(*) from training_records where fold = 3") > 1000


def test_a_month_with_no_positive_result_has_no_auc_and_says_why(centre):
    centre.night(0, centre.month(0, 80).with_columns(infected=0), reported=True)
    assert centre.rows("select auc, reason from calibration") == [(None, "no positive results")]
    assert "</html>" in (centre.root / "reports" / "latest.html").read_text(encoding="utf-8")


def test_positives_that_come_back_first_do_not_move_the_prevalence(centre):
    month = centre.month(0, 2000)
    is_back = (pl.col("infected") == 1) | (pl.col("checkup_date") < date(2025, 7, 14))
    centre.night(0, month.with_columns(infected=pl.when(is_back).then("infected")))
    [(prevalence, pending, complete)] = centre.rows(
        "select prevalence, pending, complete from class_balance where period = '2025-07-01'"
    )
    assert prevalence == pytest.approx(month["true_risk"].mean(), abs=0.04)
    assert pending > 800
    assert not complete
    assert centre.alerts() == []


@pytest.mark.trial
def test_the_negatives_that_a_first_model_had_to_wait_for_raise_no_alarm(site, centre):
    history = pl.concat(centre.month(month) for month in (-2, -1)).drop("true_risk")
    is_back = (pl.col("infected") == 1) | (pl.col("checkup_date") < date(2025, 6, 10))
    site.load(
        history.with_columns(infected=pl.when(is_back).then("infected")), "--model", "logistic"
    )
    site("run", "--as-of", "2025-07-01")
    site.load(history["id", "infected"])
    site("run", "--as-of", "2025-07-20")
    assert site.rows("from alerts where kind in ('calibration', 'prevalence')") == []


@pytest.mark.trial
@pytest.mark.parametrize("audited", [True, False])
def test_when_the_tiers_decide_who_is_tested_the_audit_sample_speaks_for_the_rest(centre, audited):
    centre.set("monitoring", "audit_share = 0.1")
    month = centre.month(0, 4000)
    centre.night(0, month.drop("infected"))
    listed = centre.rows("select record_id, tier, audit from worklist")
    month = month.join(pl.DataFrame(listed, ["id", "tier", "audit"], orient="row"), "id")
    high, audit = pl.col("tier") == "high", pl.col("audit") & audited
    # A doctor's hunches, all of them right, would otherwise make the tiers look blind.
    hunches = (pl.col("infected") == 1) & ~pl.col("audit") & (pl.int_range(pl.len()) % 5 == 0)
    centre.night(2, month.filter(high | audit | hunches)["id", "infected"])

    [(sensitivity, ppv, reason)] = centre.rows(
        "select sensitivity, ppv, reason from tier_outcomes where tier = 'high' and results > 0"
    )
    assert ppv == pytest.approx(month.filter(high)["infected"].mean())
    if not audited:
        assert (sensitivity, reason) == (None, "too few audit results")
        assert centre.column("select cause from open_alerts") == ["too_few_audited"]
        return
    missed = (
        month.filter(~high)
        .group_by("tier")
        .agg(cases=pl.len() * pl.col("infected").filter("audit").mean())["cases"]
    )
    found = month.filter(high)["infected"].sum()
    assert sensitivity == pytest.approx(found / (found + missed.sum()))
    assert sensitivity == pytest.approx(found / month["infected"].sum(), abs=0.08)
    challenger = centre.value("select arg_max(prevalence, model_id) from models")
    assert challenger == pytest.approx(month["true_risk"].mean(), abs=0.02)


def test_feature_drift_gives_the_months_figures(quiet):
    month = quiet.month(0)
    [row] = quiet.rows(
        "select mean, sd, missing_share, reference, drifted from feature_drift "
        "where feature = 'pgi' and period = '2025-07-01'"
    )
    assert row == pytest.approx(
        (month["pgi"].mean(), month["pgi"].std(), 0, "earlier months", False)
    )


def test_a_void_load_leaves_the_views(quiet, copy_of):
    centre = copy_of(quiet)
    centre("loads", "void", 2)
    centre.night(0)
    for view in ("calibration", "class_balance", "feature_drift", "tier_outcomes"):
        assert centre.rows(f"from {view} where period = '2025-07-01'") == []


@pytest.mark.trial
def test_summing_up_only_what_changed_gives_what_summing_up_everything_does(quiet, copy_of):
    centre = copy_of(quiet)
    late, august = centre.month(-4, 90, seed=1), centre.month(1, 300)
    centre.night(1, august.drop("infected"), late.drop("infected"))
    centre.night(1, late["id", "infected"], august.head(200)["id", "infected"])
    views = ("calibration", "class_balance", "tier_outcomes", "recent_subgroup_performance")
    piecemeal = [row for view in views for row in centre.rows(f"from {view}")]
    centre.set(None, "worklist_days = 91")  # Any change of settings starts the summaries afresh.
    centre.night(1)
    afresh = [row for view in views for row in centre.rows(f"from {view}")]
    assert piecemeal == [pytest.approx(row) for row in afresh]
