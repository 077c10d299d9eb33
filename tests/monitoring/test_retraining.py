"""Retraining only for the better, and a person's word over it."""

import polars as pl
import pytest

HISTORY = "select model_id, change, in_service from models order by model_id"


def test_a_challenger_that_is_no_better_is_recorded_and_changes_nothing(quiet):
    assert quiet.rows(HISTORY) == [(1, "first", True), (2, "keep", False)]
    assert "no clear gain" in quiet.value("select reason from models where model_id = 2")
    assert quiet.column("select distinct model_id from training_records order by 1") == [1, 2]
    assert quiet.column("select distinct model_id from model_terms order by 1") == [1, 2]


def test_a_night_with_nothing_new_trains_nothing(quiet, copy_of):
    centre = copy_of(quiet)
    centre.night(0)
    assert centre.rows("select models_trained, scores_written from runs where run_id = 3") == [
        (0, 0)
    ]


def test_a_lasting_shift_takes_the_smallest_update_and_the_risks_recover(tripled, copy_of):
    assert tripled.rows(HISTORY) == [(1, "first", False), (2, "intercept", True)]
    centre, later = copy_of(tripled), tripled.month(1, odds=3)
    centre.night(1, later.drop("infected"))
    assert centre.risk_ratio(later) == pytest.approx(1, abs=0.1)
    assert centre.column("select count(*) from training_records group by model_id") == [7200, 7200]
    assert "model 1 with a new intercept" in centre("models", "show")


def test_when_other_features_carry_the_risk_recent_records_lead(centre):
    def swapped(month):
        rows = centre.month(month, 2000)
        wbc = (1.8 + 0.25 * (pl.col("pgi") - 70) / 14).exp().round(2)
        return rows.with_columns(wbc=wbc, pgi=centre.month(month, 2000, seed=1)["pgi"])

    centre.night(0, swapped(0))
    assert centre.rows("select change, records < 3000 from models where in_service") == [
        ("refit", True)
    ]
    assert centre.column("select kind from alerts") == ["discrimination"]
    assert (
        centre.value("select arg_max(feature, importance) from model_terms where model_id = 2")
        == "wbc"
    )


@pytest.mark.trial
def test_more_data_replaces_a_model_that_had_little(site, checkups):
    site.load(checkups(60), "--model", "logistic")
    site("run")
    site.load(checkups(4000, seed=1, first_id=100))
    site("run")
    assert site.rows("select change, records from models where in_service") == [("refit", 4060)]


def test_a_model_whose_results_were_corrected_is_replaced(centre):
    centre.night(0, centre.month(-1).select("id", infected=1 - pl.col("infected")))
    assert "corrected or removed" in centre.value("select reason from models where in_service")


@pytest.mark.trial
def test_a_rollback_rescores_the_worklist_and_holds_until_it_is_released(tripled, copy_of):
    centre = copy_of(tripled)
    centre.night(1, centre.month(1, 200, odds=3).drop("infected"))
    centre("models", "rollback")
    assert centre.column("select distinct model_id from current_risk where label is null") == [1]
    assert centre.value("select sum(records) from tier_changes where cause = 'model'") == 200

    centre.night(2, centre.month(2, 600, odds=3))
    assert centre.value("select model_id from models where in_service") == 1
    assert "in service, held" in centre("models", "list")
    assert "model_waiting" in centre.column("select kind from open_alerts")

    centre("models", "release")
    centre.night(3, centre.month(3, 600, odds=3))
    assert centre.value("select model_id from models where in_service") == 4
    assert "model_waiting" not in centre.column("select kind from open_alerts")


@pytest.mark.trial
def test_manual_promotion_leaves_the_decision_to_a_person(centre):
    centre.set("monitoring", 'promotion = "manual"')
    assert "Model 2 is ready" in centre.night(0, centre.month(0, odds=3), reported=True)
    assert centre.rows(HISTORY) == [(1, "first", True), (2, "intercept", False)]
    centre("models", "promote", 2)
    assert centre.rows(HISTORY) == [(1, "first", False), (2, "intercept", True)]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["promote", 9], "no model 9"),
        (["rollback"], "No model served before"),
        (["release"], "not held"),
        (["show", "--outcome", "other"], "no model in service"),
    ],
)
def test_a_choice_that_cannot_be_made_is_refused(quiet, arguments, advice):
    assert advice in quiet("models", *arguments, status=2)
    assert quiet.value("select model_id from models where in_service") == 1


def test_show_gives_the_members_and_the_features(site, checkups):
    site.load(checkups())
    site("run")
    shown = site("models", "show")
    members, selected = site.rows("select members, selected from models")[0]
    assert len(members) > 1
    assert all(name in shown for name in [*members, *selected])
