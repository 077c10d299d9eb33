import csv

import numpy as np
import pytest


def test_contributions_add_up_to_the_logit(scored_site):
    [(records, gap)] = scored_site.rows("""
        select count(*), max(abs(total - ln(risk / (1 - risk))))
        from current_risk
        join (select record_id, sum(contribution) as total from explanations group by all)
        using (record_id)
    """)
    assert records == scored_site.value("select count(*) from current_risk") > 700
    assert gap < 1e-9


@pytest.mark.trial
def test_explain_speaks_in_the_records_units_and_of_the_record_as_it_stood(site, checkups):
    site.load(checkups())
    site.load("id,age,sex,hgb\nx,78,F,91.5\n")
    assert "no model yet" in site("explain", "x", status=2)
    site("run")
    typical = site.value(
        "select typical from explanations where record_id = 'x' and feature = 'hgb'"
    )
    reason = f"hgb 91.5, typical {typical}: raises risk"
    assert 135 < float(typical) < 145
    assert reason in site("explain", "x")
    assert site.value("select reasons from worklist").startswith(f"{reason}; age 78, typical")
    with (site.root / "worklists" / "infected.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert (row["record_id"], row["tier"], row["action"]) == ("x", "high", "test soon")
    assert 'no record "y". List the ids' in site("explain", "y", status=2)

    query = "select value from explanations where record_id = 'x' and feature = 'hgb'"
    site.load("id,hgb\nx,101\n")
    assert site.value(query) == "91.5"
    site("run")
    assert site.value(query) == "101"


def test_a_common_finding_raises_the_risk_and_a_high_risk_is_explained_by_what_raises_it(
    site, checkups
):
    records = checkups(700, labelled=0.7)
    chances = 0.45 + 0.45 * records["infected"].fill_null(1).to_numpy()
    has_pain = np.random.default_rng(1).random(700) < chances
    site.load(records.with_columns(pain=np.where(has_pain, "chest", "other")))
    site("run")
    assert site.value("select min(contribution) from explanations where value = 'chest'") > 0.1
    averages = site.column("""
        select avg(contribution) from explanations join current_risk using (record_id)
        where label is not null and feature <> '(baseline)' group by feature
    """)
    assert averages == pytest.approx([0] * len(averages), abs=0.05)
    high = "; ".join(site.column("select reasons from worklist where tier = 'high'"))
    assert "pain chest: raises risk" in high
    assert "lowers" not in high
    assert "lowers" in site.value("select arg_min(reasons, risk) from worklist")
