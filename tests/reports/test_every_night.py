"""In every state of a site, the subject, the mail, the page, the worklist and SQL agree."""

import shutil
from contextlib import suppress

import polars as pl
import pytest

from riskward.errors import RiskwardError
from riskward.jobs.night import run_night
from riskward.jobs.runtime.open_site import locked
from riskward.jobs.session import changing_site
from riskward.jobs.steps.publish import publish
from riskward.jobs.steps.report import send_report
from riskward.paths import SiteFolder
from riskward.reports.i18n.translator import Translator
from riskward.reports.privacy.small_counts import rounded
from riskward.types.alert_kinds import KINDS
from tests.monitoring.conftest import Centre
from tests.reports import nights
from tests.reports.clients import unsupported
from tests.reports.test_agreement import last_mail, visible

STATES = nights.FOUNDED | nights.NEW_SITES
# In any other state, the list is to be used with a caution.
USE = {
    "quiet",
    "no new file",
    "a first night",
    "nobody waiting",
    "new_column",
    "old_values",
    "leak",
}
STOP = {"no model", "discrimination", "near_perfect"}


def test_every_kind_of_alert_has_a_night():
    assert KINDS.keys() <= STATES.keys()


@pytest.fixture(scope="module")
def founded(tmp_path_factory):
    centre = Centre(tmp_path_factory.mktemp("founded") / "clinic")
    nights.found(centre)
    centre("report")
    return centre


def copy(centre, folder):
    return Centre(shutil.copytree(centre.root, folder / "clinic", symlinks=True))


@pytest.mark.trial
@pytest.mark.parametrize("state", STATES)
def test_all_that_is_said_of_a_night_agrees(state, founded, tmp_path, monkeypatch):
    site = copy(founded, tmp_path) if state in nights.FOUNDED else Centre(tmp_path / "clinic")
    if broken_step := STATES[state](site):
        monkeypatch.setattr(broken_step, lambda *_: 1 / 0)
    folder = SiteFolder(site.root)
    with suppress(*([RiskwardError, ZeroDivisionError] if broken_step else [])):
        run_night(folder, nights.NIGHT)
    check(site, state, Translator("en"))

    # The same night's worklist and report again, which is quicker than a second site.
    site.set(None, 'language = "zh"')
    with locked(folder) as version, changing_site(folder, version) as opened:
        publish(opened, nights.NIGHT)
        send_report(opened)
    check(site, state, Translator("zh"))


def check(site, state, say):
    mail = last_mail(site)
    html = mail.get_body(["html"]).get_content()
    page = (site.root / "reports" / "latest.html").read_text(encoding="utf-8")
    texts = [visible(html), visible(page), " ".join(mail.get_body(["plain"]).get_content().split())]
    assert len(mail.get_body(["html"]).as_bytes()) < 100_000
    assert len(page.encode()) < 1_000_000
    assert "<script" not in html + page
    assert list(unsupported(html)) == []

    use = "use" if state in USE else "stop" if state in STOP else "caution"
    alerts = site.rows("select kind, severity from open_alerts")
    assert state not in KINDS or state in dict(alerts)
    status = min((severity for _, severity in alerts), default="ok" if use == "use" else "watch")
    headline = say("headline.no_list" if state == "no model" else f"headline.{use}")
    if has_failed := state == "a failed night":
        status, headline = "failed", say("failure.stopped.headline")
    opening = say(
        "mail.subject",
        status=say(f"status.{status}"),
        headline=headline,
        action="|",
        site="",
        night="",
    )
    assert mail["Subject"].startswith(opening.split("|")[0].replace("’", "'"))
    assert mail["X-Riskward-Status"] == status
    assert headline in visible((site.root / "reports" / "index.html").read_text(encoding="utf-8"))
    for text in texts:
        assert text.index(headline) < text.index(say("who.lead")) < text.rindex(say("who.engineer"))
        for other in {"use", "caution", "stop"} - {use}:
            assert say(f"headline.{other}") not in text.replace(headline, "")
    if not has_failed:
        check_list(site, use, texts, say)
    if state == "a corrected shift":
        check_correction(site, texts[0], say)


def check_list(site, use, texts, say):
    listed = dict(site.rows("select action, count(*) from worklist group by action"))
    if listed:
        file = pl.read_csv(site.root / "worklists" / "infected.csv", infer_schema=False)
        assert dict(file["action"].value_counts().rows()) == listed
    is_lacking = site.value("select count(*) from unscored where reason like 'waiting%'")
    work = (
        "stop" if use == "stop" else "listed" if listed else "unscored" if is_lacking else "nobody"
    )
    for text in texts:
        said = [
            each
            for each in ("stop", "listed", "unscored", "nobody")
            if say(f"work.{each}.lead", high=0).split("0")[0] in text
        ]
        is_swollen = say("work.swollen", usual=0, high=0).split("0")[0] in text
        assert said + ["listed"] * is_swollen == [work]
        assert (say("action.high").capitalize() in text) == (work == "listed")
    if use == "stop":
        assert listed.keys() <= {say("action.stop")}
        return
    mail, page, _ = texts
    for action, people in listed.items():
        row = f"{action.capitalize()} {f'{people:,}' if people >= 10 else '<10'} "
        assert row in mail
        assert row in page
    for results, positives in site.rows(
        "select results, positives from recent_tier_outcomes "
        "qualify min(least(positives, results - positives)) over () >= 10"
    ):
        exact = {"positives": positives, "results": results}
        forms = exact, {name: rounded(count) for name, count in exact.items()}
        assert any(say("table.found", **form) in mail for form in forms)
    for since in site.column(
        "select facts ->> 'since' as since from open_alerts "
        "where outcome is not null and since is not null"
    ):
        assert all(say("evidence.day", since=since) in text for text in (mail, page))


def check_correction(site, mail, say):
    [(results, positives, expected)] = site.rows(
        "select count(*), sum(label), sum(risk) from judged_scores where complete"
    )
    cut = site.value("select 1 - exp(min(intercept)) from store.lineage")
    counts = {"results": results, "positives": positives, "expected": round(expected)}
    assert say("evidence.results", since="2025-07-01", **counts) in mail
    example = {"before": 0.3, "example": 1 / (1 + 7 / 3 / (1 - cut))}
    whose = say("evidence.whose.later", since="2025-07-01")
    assert say("evidence.lowered", day=nights.NIGHT, whose=whose, **example) in mail
