"""No part of a report says what another part, the worklist or the warehouse denies."""

import re
from dataclasses import replace
from datetime import date, timedelta
from email import message_from_bytes, policy
from html import unescape

import numpy as np
import polars as pl
import pytest

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder
from riskward.reports.i18n.translator import percent
from riskward.reports.nightly.rendered import RenderedReport
from riskward.types.figures import Estimate


def last_mail(site):
    path = max((site.root / "reports" / "outbox").glob("*.eml"))
    return message_from_bytes(path.read_bytes(), policy=policy.default)


def visible(html):
    return " ".join(unescape(re.sub(r"(?s)<style.*?</style>|<[^>]+>", " ", html)).split())


def mail_and_page(site):
    page = (site.root / "reports" / "latest.html").read_text(encoding="utf-8")
    return visible(last_mail(site).get_body(["html"]).get_content()), visible(page)


def test_the_demo_gives_one_instruction_with_its_evidence_and_its_correction(demo_built):
    demo, _ = demo_built
    assert last_mail(demo)["Subject"].startswith("ACTION: Use today's list, with a caution.")
    [(since, branch)] = demo.rows("select facts ->> 'since', branch from open_alerts")
    [(results, positives, expected)] = demo.rows(
        "select count(*), sum(label), sum(risk) from judged_scores join clean_records using "
        f"(record_id) where complete and day >= '{since}' and branch = '{branch}'"
    )
    cut = demo.value("select 1 - exp(logit_change) from branch_corrections")
    moved = demo.value("select sum(records) from tier_changes where from_tier <> to_tier")
    for text in mail_and_page(demo):
        if told := re.search(r"Of ≈?(\d+) results for checkups .*?, ≈?(\d+) were positive", text):
            counts = [results, positives]
            assert list(map(int, told.groups())) in (counts, [round(n, -1) for n in counts])
            assert f"at the time expected {expected:.0f}." in text
        assert bool(told) == (positives >= 10)
        assert f"a risk of 30% became {percent(1 / (1 + 7 / 3 / (1 - cut)))}" in text
        assert f"≈{round(moved, -1)} people on the list moved to a lower tier" in text
        assert "Average pgii" in text
        assert not re.search(
            "may be wrong|came true|as many positives|high tier took|no group", text
        )


def test_the_commonest_change_of_tier_is_found_before_rounding(demo_built):
    demo, _ = demo_built
    [(before, after)] = demo.rows(
        "select from_tier, to_tier from tier_changes where from_tier <> to_tier "
        "group by all order by sum(records) desc limit 1"
    )
    assert f"commonest change of tier was from {before} to {after}" in mail_and_page(demo)[1]


@pytest.mark.trial
def test_a_corrected_alert_drops_to_watch_with_no_new_file_and_what_was_sent_stays(demo):
    night = demo.value("select max(night) from runs")
    # With nothing pending, a night without a file has nothing to monitor.
    demo.set(None, "result_days = 0")
    for day in (0, 1):
        run_night(SiteFolder(demo.root), night + timedelta(day))
    assert last_mail(demo)["Subject"].startswith("WATCH")
    demo("alerts", "ack", demo.value("select min(alert_id) from open_alerts"), "--reason", "known")
    last = (demo.root / "reports" / f"{night + timedelta(1)}.html").read_bytes()
    demo("report")
    assert (demo.root / "reports" / f"{night + timedelta(1)}.html").read_bytes() == last
    assert (demo.root / "reports" / "latest.html").read_bytes() != last


@pytest.fixture(scope="module")
def first_night(run_first_night, checkups):
    """Everyone has a result, and wbc went missing in the last four weeks."""
    days = [date.today() - timedelta(int(back)) for back in np.linspace(200, 1, 3000)]
    records = checkups(3000).with_columns(checkup_date=pl.Series(days))
    is_lost = (pl.int_range(pl.len()) > 2580) & (pl.int_range(pl.len()) % 3 > 0)
    return run_first_night(records.with_columns(wbc=pl.when(~is_lost).then("wbc")))


def test_an_empty_list_is_called_empty(running):
    assert running.value("select count(*) from worklist") == 0
    for text in mail_and_page(running):
        assert "nobody is waiting for a test" in text
        assert not re.search("Test soon|On the list|from the top", text)


def test_the_drift_section_shows_the_alerts_own_evidence(running):
    assert running.rows("select kind, subject from open_alerts") == [("missingness", "wbc")]
    drift = mail_and_page(running)[1].split("Feature drift")[-1].split("Subgroups")[0]
    assert drift.strip().startswith("Checkups without wbc")
    assert "Alert" not in drift
    page = (running.root / "reports" / "latest.html").read_text(encoding="utf-8")
    assert re.search("from 0% at the start to 6[5-8]% now", page)


def test_a_model_has_one_auc_interval(running):
    interval = "select auc, auc_lower, auc_upper from"
    assert running.rows(f"{interval} recent_calibration") == running.rows(f"{interval} models")


def test_new_checkups_are_counted_beside_new_results_and_the_audit_sample_is_to_be_tested(
    running, checkups
):
    today = pl.lit(date.today())
    running.drop(checkups(600, seed=1, first_id=5000, labelled=0).with_columns(checkup_date=today))
    run_night(SiteFolder(running.root), date.today() + timedelta(1))
    mail, _ = mail_and_page(running)
    assert "1 file brought 600 new checkups and 0 new results" in mail
    listed = running.rows("select action, count(*) from worklist group by action")
    assert len(listed) == 4
    for action, people in listed:
        assert f"{action.capitalize()} {people} " in mail


def test_cross_validation_claims_only_what_it_can_show(report):
    quality = report().outcomes[0].quality
    unsure = tuple(replace(s, net_benefit=Estimate(0.07, -0.01, 0.15)) for s in quality.capacity)
    night = report(
        quality=replace(quality, basis="cross-validation", capacity=unsure), night=date(2026, 1, 5)
    )
    assert not re.search("came true|beats", RenderedReport.of(night, "en").page)
    assert re.search("(?s)came true.*beats", RenderedReport.of(report(), "en").page)


def test_a_chinese_report_has_no_english(report):
    outcome = report().outcomes[0]
    members = dict.fromkeys(["naive-bayes", "bagged-bayes", "ridge", "splines", "stumps"], 0.2)
    night = report(
        name="感染",
        actions={},
        model=replace(outcome.model, members=members, left_out={}),
        subgroups=tuple(
            replace(outcome.subgroups[0], subgroup="年龄", level=level)
            for level in ("40 to <48", "(missing)")
        ),
        quality=replace(outcome.quality, basis="cross-validation"),
    )
    rendered = RenderedReport.of(
        replace(night, labels={"pgi": "胃蛋白酶原", "hgb": "血红蛋白"}), "zh"
    )
    for html in (rendered.page, rendered.mail().get_body(["html"]).get_content()):
        text = visible(re.sub("<code>.*?</code>", "", html))
        assert set(re.findall("[A-Za-z]{2,}", text)) <= {
            "riskward",
            "clinic",
            "AUC",
            "Brier",
            "logit",
        }
    assert "胃蛋白酶原的作用最大" in rendered.page


def test_an_english_report_names_no_font_that_draws_an_apostrophe_wide(report):
    mail = RenderedReport.of(report(), "en").mail().get_body(["html"]).get_content()
    assert "YaHei" not in mail
