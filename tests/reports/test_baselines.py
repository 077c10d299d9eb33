"""The list against simpler rules, with as many tests."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from riskward.config.settings import read_settings
from riskward.errors import SettingsError
from riskward.models.metrics.cases_found import compare
from riskward.reports.nightly.rendered import RenderedReport
from riskward.types.figures import Baseline, Estimate
from riskward.warehouse.columns.layout import read_layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.models.baselines import read_baselines


def test_ties_share_the_last_tests_and_a_missing_score_comes_last():
    labels, chosen = np.array([1.0, 1, 0, 0, 0, 1]), np.array([1.0, 0, 0, 0, 0, 1])
    scores = np.array([9, 5, 5, 5, 5, np.nan])
    assert compare(labels, chosen, scores, np.ones(6))[:3] == (2, 2, 1.25)
    assert compare(labels, chosen, np.full(6, np.nan), np.ones(6)).baseline_cases_found == 1


def test_a_weight_counts_as_so_many_records():
    random = np.random.default_rng(0)
    labels, chosen, scores, weights = (
        random.integers(*ends, 50) for ends in [(0, 2), (0, 2), (0, 6), (1, 4)]
    )
    copies = [np.repeat(column, weights) * 1.0 for column in (labels, chosen, scores)]
    weighted = compare(labels * 1.0, chosen * 1.0, scores * 1.0, weights * 1.0)
    assert weighted[:3] == pytest.approx(compare(*copies, np.ones(weights.sum()))[:3])


@pytest.mark.parametrize("rule", [lambda age: age, lambda age: (age > 0.3) * 1.0, np.zeros_like])
@pytest.mark.parametrize("visits", [1, 3])
def test_the_interval_covers_the_true_difference_and_is_no_wider(rule, visits):
    random = np.random.default_rng(1)

    def draw(people):
        age, lab = random.normal(size=(2, people))
        labels = (random.random(people) < 1 / (1 + np.exp(2 - 0.6 * age - lab))) * 1.0
        columns = labels, (0.6 * age + lab > 1) * 1.0, rule(age), np.ones(people), np.arange(people)
        return compare(*(np.repeat(column, visits) for column in columns))

    drawn = [draw(800) for _ in range(400)]
    truth = np.mean([each.cases_found - each.baseline_cases_found for each in drawn])
    covered = np.mean([each.difference_lower <= truth <= each.difference_upper for each in drawn])
    assert 0.92 <= covered <= 0.985


@pytest.fixture(scope="module")
def first_night(run_first_night, checkups):
    gaps = pl.when(pl.int_range(pl.len()) % 5 > 0).then("hgb")
    return run_first_night(checkups(1500).with_columns(hgb=gaps))


def found_by(site, unseen, order):
    """A slow reference: each record's share of a test, from its rank among its ties."""
    return site.value(
        f"with unseen as (from ({unseen}) join clean_records using (record_id)), ranked as ("
        f"  select label, rank() over (order by {order} desc nulls last) - 1 as ahead,"
        f"    count(*) over (partition by {order}) as tied,"
        "    sum(high::int) over () as tests from unseen"
        ") select sum(label * greatest(0, least(1, (tests - ahead) / tied))) from ranked"
    )


def test_age_is_the_default_and_a_first_night_compares_on_held_out_risks(running):
    held_out = (
        "select record_id, label, held_out_risk >= high_cut as high "
        "from training_records join models using (model_id)"
    )
    [(tests, found)] = running.rows(f"select count(*), sum(label) from ({held_out}) where high")
    columns = "baseline, tests, cases_found, baseline_cases_found"
    age, chance = running.rows(f"select {columns} from baseline_comparison")
    assert age == ("age", tests, found, pytest.approx(found_by(running, held_out, "age")))
    assert chance[3] == pytest.approx(tests * running.value("select avg(label) from results"))
    said = f"{tests} tests in the high tier found {found} cases, against {age[3]:.0f} for choosing"
    assert said in (running.root / "reports" / "latest.html").read_text(encoding="utf-8")


def test_the_sites_rules_are_compared_on_the_scores_that_the_clinic_saw(running, checkups):
    rules = {"old rule": "age >= 50 and sex = 'M'", "anaemia": "-hgb", "logs": "ln(age - 50)"}
    for name, rule in rules.items():
        running.set("baselines", f'"{name}" = "{rule} -- a remark"')
    running.drop(
        checkups(700, seed=1, first_id=2000).with_columns(
            hgb=pl.when(pl.col("wbc") > 5).then("hgb")
        )
    )
    running("run")
    judged = "select record_id, label, tier = 'high' as high from judged_scores"
    rules["logs"] = "case when age > 50 then age end"
    found = dict(running.rows("select baseline, baseline_cases_found from baseline_comparison"))
    assert found.keys() == {*rules, "chance"}
    for name, rule in rules.items():
        assert found[name] == pytest.approx(found_by(running, judged, f"({rule})"))
    assert running.rows(
        "select distinct basis, round(tests), round(cases_found) from baseline_comparison"
    ) == (
        running.rows(
            "select basis, results, positives from recent_tier_outcomes where tier = 'high'"
        )
    )
    assert running.value("select count(*) from models where promoted") == 1


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("infected", "no published value"),
        ("agee", 'Did you mean "age"'),
        ("store.versions.record_id", "no published value"),
        ("(select max(label) from results)", "no subquery"),
        ("rank() over (order by age)", "no subquery or window"),
        ("max(age)", "may not call max"),
        ("random()", "may not call random"),
        ("current_setting('threads')", "may not call"),
        ("1); drop table scores; select (1", "not one SQL expression"),
        ("age, hgb", "not one SQL expression"),
        ("", "not one SQL expression"),
        ("sex", "must give a number"),
    ],
)
def test_a_baseline_may_only_compute_from_the_checkups_published_values(first_night, rule, said):
    settings = read_settings(first_night / "riskward.toml")
    with Database.open(first_night / "warehouse.duckdb", read_only=True) as database:
        layout = read_layout(database, settings.model_copy(update={"baselines": {"mine": rule}}))
        with pytest.raises(SettingsError, match=f'(?s)the baseline "mine".*{said}'):
            read_baselines(database, layout)


def test_a_wrong_baseline_stops_the_night_before_it_changes_anything(running):
    running.set("baselines", 'mine = "agee"')
    before = running.contents()
    assert 'the baseline "mine"' in running("run", status=2)
    assert {path: running.contents()[path] for path in before} == before


@pytest.mark.parametrize(
    ("gap", "use", "said"),
    [
        ((40, 20, 60), "use", "140 cases, against 100 for choosing by old rule."),
        ((5, -15, 25), "use", "which may be just as good"),
        ((-40, -60, -20), "caution", "choosing by old rule would have found more: 180"),
    ],
)
def test_the_report_says_when_a_baseline_is_as_good(report, gap, use, said):
    rule = Baseline("old rule", "rule", 360, 140, 140 - gap[0], Estimate(*gap), 0)
    chance = Baseline("chance", "chance", 360, 140, 50, Estimate(90, 70, 110), 0)
    rendered = RenderedReport.of(report(baselines=(rule, chance)), "en")
    assert rendered.verdict.use == use
    assert said in rendered.mail().get_body(["html"]).get_content()


def test_a_baselines_small_count_is_hidden(report):
    rule = Baseline("old rule", "rule", 360, 140, 0, Estimate(0, 0, 0), 0)
    two, four = (
        RenderedReport.of(
            report(
                baselines=(
                    replace(
                        rule, baseline_cases_found=n, difference=Estimate(140 - n, 120 - n, 160 - n)
                    ),
                )
            ),
            "en",
        ).page
        for n in (2, 4)
    )
    assert two == four
