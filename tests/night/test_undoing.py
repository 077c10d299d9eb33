"""What a model learned from has been taken back, or means something else now."""

from datetime import date

import polars as pl
import pytest

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder

HIGH = "select count(*) from worklist where tier = 'high'"
TREND = "select corr(risk, hgb) from worklist join clean_records using (record_id)"
overturned = (1 - pl.col("infected")).alias("infected")


def night(site):
    """Run a night without its report, which these tests do not read."""
    run_night(SiteFolder(site.root), date.today(), reported=False)


def start(site, records, *options):
    site.load(records, "--model", "logistic", *options)
    night(site)


@pytest.mark.trial
def test_a_model_in_other_units_is_replaced_even_where_a_person_decides(site, checkups):
    start(site, checkups(labelled=0.75))
    before = site.value(HIGH)
    site.set("monitoring", 'promotion = "manual"')
    site.edit("hgb = {", "hgb = {convert = [{ multiply = 0.1 }], ")
    night(site)
    assert site.value(HIGH) == before
    assert site.column("select distinct model_id from current_risk") == [2]
    assert "has since changed" in site("models", "rollback", status=2)


@pytest.mark.trial
def test_voiding_wrong_values_replaces_the_model_that_learned_them(site, checkups):
    records = checkups(labelled=0.75)
    start(site, records)
    site.load(records.select("id", hgb=280 - pl.col("hgb")))
    night(site)
    site("loads", "void", 2)
    night(site)
    assert site.value(TREND) < -0.5


@pytest.mark.trial
def test_voiding_wrong_results_takes_back_the_correction_made_for_them(site, checkups):
    start(site, checkups(700, labelled=6 / 7))
    later = checkups(500, seed=1, first_id=1000)
    site.load(later.drop("infected"))
    night(site)
    site.load(later.select("id", infected=pl.col("infected") | (pl.col("age") % 3 > 0).cast(int)))
    night(site)
    assert site.value("select avg(risk) from worklist") > 0.4
    site("loads", "void", 3)
    night(site)
    assert site.value("select avg(risk) from worklist") == pytest.approx(0.3, abs=0.06)


@pytest.mark.trial
def test_a_withdrawn_model_takes_its_list_with_it(site, checkups):
    start(site, checkups(300, labelled=0.02))
    site.load(checkups(300)[:200].select("id", overturned))
    night(site)
    site("loads", "void", 2)
    assert "no model" in site("run")
    assert site.rows("from worklist") == site.rows("from current_risk") == []
    assert site.value("select count(*) from unscored") == 300
    high = "sum(if(tier = 'high', records, 0))::bigint"
    sums = f"select period, {high} from tier_outcomes group by 1 order by 1"
    assert [total for _, total in site.rows(sums)] == [
        sum(site.column("select records from tier_outcomes where tier = 'high'"))
    ]


@pytest.mark.trial
def test_only_a_challenger_whose_records_are_known_can_be_promoted(site, checkups):
    start(site, checkups(300))
    for seed in (1, 2):
        site.load(checkups(100, seed=seed, first_id=1000 * seed))
        night(site)
    assert site.column("select change from models order by model_id") == ["first", "keep", "keep"]
    assert "old challenger" in site("models", "promote", 2, status=2)
    site("models", "promote", 3)
    site.load("id,hgb\nr00001,101\n")
    night(site)
    assert site.rows("select model_id, in_sample from current_risk where record_id = 'r00001'") == [
        (3, True)
    ]


@pytest.mark.trial
def test_naming_the_person_later_keeps_them_within_one_fold(site, checkups):
    start(site, checkups().with_columns(p=pl.int_range(400) % 100), "--ignore", "p")
    site.set("records", 'person = "p"')
    night(site)
    assert (
        site.value("""
        select count(distinct (person_id, fold))
        from training_records join clean_records using (record_id) where model_id = 2
    """)
        == 100
    )


@pytest.mark.trial
def test_a_removed_outcome_leaves_no_list_and_is_no_feature(site, checkups):
    start(site, checkups(labelled=0.9), "--outcome", "infected", "--outcome", "sex=F")
    site.edit(
        '[outcomes.sex]\n## Values, or ranges such as ">=7".\npositive = ["F"]\nnegative = ["M"]',
        "",
    )
    night(site)
    assert [path.name for path in (site.root / "worklists").iterdir()] == ["infected.csv"]
    assert site.column("select outcome from models where in_service") == ["infected"]
    assert site.rows("from open_alerts where outcome = 'sex'") == []
    assert site.value("select role from input_columns where column_name = 'sex'") == "other"


@pytest.mark.trial
def test_a_corrected_result_is_judged_on_the_score_from_before_the_first(site, checkups):
    start(site, checkups(labelled=0.9))
    for text in ["id,infected\nr00399,1\n", "id,hgb\nr00399,101\n", "id,infected\nr00399,0\n"]:
        site.load(text)
        night(site)
    assert site.rows("select label, score_id from judged_scores") == [(0, 400)]


def test_without_an_id_an_overturned_result_raises_an_alert(site):
    site.load("sex,hgb,infected\nF,131,0\n")
    site.load("sex,hgb,infected\nF,131,1\n")
    assert site.column("select problem from data_issues") == ["same_cells"]
    assert site.column("select kind from alerts") == ["no_id"]
