import re
from dataclasses import replace
from datetime import date
from email import message_from_bytes, policy

import pytest

from riskward.reports.charts.palette import USES
from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly.cadence import is_due
from riskward.reports.nightly.evidence_figures import show_evidence
from riskward.reports.nightly.index import Entry
from riskward.reports.nightly.rendered import RenderedReport
from riskward.types.alert import Alert
from riskward.types.evidence import Correction, Evidence
from riskward.types.figures import Baseline, Estimate
from tests.reports.nights import twins


def alert(severity, kind="feature_shift"):
    facts = {"since": "2026-08-10", "company": "alone", "effect": "moved", "moved": 0.2}
    cause = "many_shifts" if kind == "feature_shift" else kind
    return Alert(kind, severity, cause, "infected", "pgi", facts | {"remedy": "awaited"})


def subject(report):
    return RenderedReport.of(report, "en").subject.removesuffix(f" [clinic {report.night}]")


def unjudged(report, night):
    outcome = report().outcomes[0]
    quality = replace(outcome.quality, basis="cross-validation")
    return report(night=night, quality=quality)


def test_the_subject_gives_status_consequence_and_action(report):
    assert subject(report()) == "OK: Use today's list. Test the high tier first"
    assert subject(report(alert("watch"))) == (
        "WATCH: Use today's list, with a caution. Ask the lab about pgi"
    )
    assert subject(report(alert("watch", "no_data"), alert("action"))) == (
        "ACTION: Use today's list, with a caution. Ask the lab about pgi"
    )


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "name", ["pgi", "血糖 " * 20, 'a\r\nBcc: "b" =?utf-8?q?=0Ac?=', "x" * 2000]
)
def test_the_subject_arrives_as_one_line_whatever_a_column_is_called(report, language, name):
    rendered = RenderedReport.of(report(replace(alert("action"), subject=name)), language)
    sent = rendered.mail().as_bytes()
    assert sent.isascii()
    assert max(map(len, sent.splitlines())) < 998
    arrived = message_from_bytes(sent, policy=policy.default)
    assert (arrived["Subject"], arrived["Bcc"]) == (rendered.subject, None)


def test_cross_validation_vouches_for_the_first_night_only(report):
    assert subject(unjudged(report, date(2026, 1, 5))).startswith("OK: Use today's list.")
    assert subject(unjudged(report, date(2026, 1, 6))).startswith("WATCH: Use today's list, with")


@pytest.mark.trial
def test_a_list_that_may_be_chance_is_not_to_be_used_even_once_acknowledged(site):
    site.load(twins(), "--model", "logistic")
    site("run")
    site(
        "alerts",
        "ack",
        site.value("select alert_id from alerts where cause = 'no_signal'"),
        "--reason",
        "Seen",
    )
    site("report")
    assert "Do not use today’s list" in (site.root / "reports" / "latest.html").read_text("utf-8")
    assert site.column("select distinct action from worklist") == [Translator("en")("action.stop")]


def test_a_night_is_as_bad_as_its_worst_outcome_and_names_it(report):
    quiet = report()
    anaemia = replace(quiet.outcomes[0], name="anaemia", model=None, quality=None)
    both = replace(quiet, outcomes=(*quiet.outcomes, anaemia))
    assert subject(both).startswith("WATCH: Do not use a list yet (anaemia)")
    assert [step[:28] for step in RenderedReport.of(both, "en").verdict.steps] == [
        "anaemia: Choose whom to test",
        "infected: Test the high tier",
    ]
    assert [sheet.verdict.status for sheet in RenderedReport.of(both, "en").sheets] == [
        "ok",
        "watch",
    ]


def test_a_changed_feature_clouds_every_outcome_that_uses_it(report):
    night = report(alert("action"))
    [infected] = night.outcomes
    blind = replace(infected, name="other", model=replace(infected.model, importances={"hgb": 1}))
    rendered = RenderedReport.of(
        replace(night, outcomes=(infected, replace(infected, name="b"), blind)), "en"
    )
    assert [sheet.verdict.status for sheet in rendered.sheets] == ["action", "action", "ok"]
    assert len(rendered.verdict.findings) == 1
    # Red is for a list that is not to be used.
    badges = re.findall(r'class="badge action"(.*?)>', rendered.page)
    assert badges == [f' style="--status:{USES["caution"][0]}"'] * 3


@pytest.mark.parametrize(("remedy", "others"), [("made", ()), ("made", ("b",)), ("none", ("b",))])
def test_a_list_is_called_corrected_only_if_its_own_model_was(report, remedy, others):
    night = report(replace(alert("watch"), facts=alert("watch").facts | {"remedy": remedy}))
    [infected], [shift] = night.outcomes, night.alerts
    night = replace(
        night,
        outcomes=(infected, replace(infected, name="b")),
        alerts=(replace(shift, also_corrected=others),),
    )
    rendered = RenderedReport.of(night, "en")
    for sheet, is_corrected in zip(rendered.sheets, (remedy == "made", bool(others)), strict=True):
        assert ("list is corrected" in sheet.verdict.reasons[0]) == is_corrected
        assert ("the correction" in sheet.verdict.on_the_past(rendered.say)) == is_corrected
    assert len(rendered.verdict.findings) == 1


@pytest.mark.parametrize(("remedy", "step"), [("awaited", "`convert`"), ("made", "alerts ack")])
def test_the_engineer_has_a_step_for_a_shifted_reading_which_names_it(report, remedy, step):
    facts = {"remedy": remedy, "branch": "South", "way": "higher", "change": 0.4}
    shift = replace(alert("action"), cause="reads_in_percent", facts=alert("action").facts | facts)
    [finding] = RenderedReport.of(report(shift), "en").verdict.for_engineer
    assert re.match(f"Branch South: .*pgi.*{step}", finding.engineer)


def test_a_correction_is_not_said_to_lack_results():
    day, say = date(2026, 8, 10), Translator("en")
    for corrections in [(), (Correction(day, 0.5, day, 0, 70),)]:
        shown = show_evidence(alert("watch"), Evidence(day, "mean", (), None, corrections), say)
        assert shown.sentences[0].startswith("Too few results") == (not corrections)


@pytest.mark.parametrize("found", [140, 137])
def test_cases_found_are_the_tiers_count_or_are_called_an_estimate(report, found):
    rule = Baseline("rule", "rule", 360, found, 90, Estimate(50, 30, 70), 0)
    page = RenderedReport.of(report(baselines=(rule,)), "en").page
    assert ("An estimate, which allows for the untested: 360 tests" in page) == (found != 140)


def test_an_alert_that_leaves_the_list_as_it_is_brings_no_caution(report):
    night = report(Alert("new_column", "watch", "new_column", None, "ward", {"line": "ward = {}"}))
    verdict = RenderedReport.of(night, "en").verdict
    assert (verdict.status, verdict.headline) == ("watch", "Use today’s list")
    assert "riskward.toml" in verdict.for_engineer[0].engineer
    assert "riskward.toml" not in " ".join(verdict.steps)


def test_no_advice_on_using_a_list_is_given_with_the_instruction_not_to(report):
    too_good = Alert(
        "near_perfect", "action", "near_perfect", "infected", None, {"auc": 1, "features": ["pgi"]}
    )
    rendered = RenderedReport.of(report(alert("action"), too_good), "en")
    for text in (rendered.page, rendered.mail().get_body(["html"]).get_content()):
        assert "Do not use today’s list" in text
        for words in (
            "Test soon",
            "from the top",
            "Ask the lab",
            "came true",
            "beats",
            "waiting for a test",
        ):
            assert words not in text


@pytest.mark.parametrize(
    ("last", "said"), [("use", "Use the last list"), ("stop", "Do not use"), (None, "Do not use")]
)
def test_a_failed_night_does_not_make_a_bad_list_usable(last, said):
    last = last and Entry("2026-08-31.html", date(2026, 8, 31), "ok", last, "")
    failed = RenderedReport.of_failure(
        MemoryError(), "clinic", date(2026, 9, 1), "en", "load", last
    )
    assert failed.subject.startswith(f"FAILED: {said}")


def test_the_mail_is_not_clipped_and_the_page_stays_small_however_many_outcomes_there_are(report):
    rules = tuple(
        Baseline(f"rule {n}", "rule", 360, 140, 90, Estimate(50, 30, 70), 0) for n in range(7)
    )
    alerts = [replace(alert("watch"), subject=f"column {n}") for n in range(40)]
    night = report(*alerts, baselines=rules)
    outcomes = tuple(replace(night.outcomes[0], name=f"test {n}") for n in range(40))
    rendered = RenderedReport.of(replace(night, outcomes=(*night.outcomes, *outcomes)), "zh")
    assert len(rendered.mail().get_body(["html"]).as_bytes()) < 100_000
    assert len(rendered.page.encode()) < 1_000_000


def test_an_outcome_in_the_future_asks_for_no_test(report):
    mail = RenderedReport.of(report(within_days=730, actions={}), "en").mail()
    assert not re.search(
        r"(?i)\btest(s|ed)?\b", mail.get_body(["plain"]).get_content().split("The attached")[0]
    )


@pytest.mark.parametrize("results", [0, 20])
def test_too_few_results_in_the_future_blame_neither_the_inbox_nor_the_lab(report, results):
    facts = {"results": results, "needed": 50}
    too_few = Alert("too_few_results", "watch", "too_few_to_judge", "infected", facts=facts)
    today, future = (
        RenderedReport.of(report(too_few, within_days=days), "en").page for days in (None, 730)
    )
    assert "reach the inbox" in today
    assert "a window closes" in future
    assert not re.search("inbox|the lab", future)


def test_a_swollen_tier_in_the_future_is_recalled_and_not_tested(report):
    facts = alert("action").facts | {"effect": "grew", "high_without": 0.1, "high_with": 0.2}
    night = report(replace(alert("action"), facts=facts), within_days=730)
    assert "recall the first 32" in " ".join(RenderedReport.of(night, "en").verdict.steps)


def test_one_step_says_whom_to_test_however_many_concerns_there_are(report):
    facts = {
        "since": "2026-08-10",
        "results": 900,
        "positives": 300,
        "found": 1 / 3,
        "expected": 0.2,
    }
    too_low = Alert(
        "calibration",
        "action",
        "risks_too_low",
        "infected",
        facts=facts | {"trend": "none", "remedy": "awaited"},
    )
    first, *others = RenderedReport.of(report(too_low, alert("action")), "en").verdict.steps
    assert "high tier (64 people)" in first
    assert "medium tier, where 14% of past" in first
    assert [step.split()[0] for step in others] == ["Ask", "Ask"]


def test_weekly_mail_goes_on_its_weekday_or_the_first_night_after(report, mail_server):
    weekly = mail_server.settings(send="weekly", weekday="friday")
    days = [day for day in range(1, 15) if is_due(report(night=date(2026, 9, day)), weekly)]
    assert days == [4, 11]
    after_outage = replace(report(night=date(2026, 9, 6)), previous_night=date(2026, 9, 3))
    assert is_due(after_outage, weekly)


@pytest.mark.parametrize("send", ["weekly", "when-needed"])
def test_news_is_mailed_at_once_and_a_standing_watch_is_not_repeated(report, mail_server, send):
    settings, next_night = mail_server.settings(send=send), date(2026, 9, 2)
    assert not is_due(report(), settings)
    assert is_due(report(alert("watch")), settings)
    assert not is_due(report(alert("watch"), night=next_night), settings)
    assert is_due(report(alert("action"), night=next_night), settings)
