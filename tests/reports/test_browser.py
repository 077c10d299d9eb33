"""The page and the mail as a browser shows them."""

from base64 import b64encode
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe

from riskward.config.settings import read_settings
from riskward.jobs.steps.report import last_report
from riskward.paths import SiteFolder
from riskward.reports.nightly.rendered import RenderedReport
from riskward.types.alert import Alert
from riskward.types.report import DataIssue

NAME = '<img src=x onerror="a">\r\nBcc: x@example.org =?utf-8?q?=0A?= 血糖 ' + "w" * 60


@pytest.fixture(params=["demo", "awkward names", "failed"])
def rendered(request, report):
    if request.param == "failed":
        return RenderedReport.of_failure(MemoryError(), "clinic", report().night, "en")
    if request.param == "demo":
        folder = SiteFolder(request.getfixturevalue("demo_built")[0].root)
        return last_report(folder, read_settings(folder.settings))
    usual = report().outcomes[0]
    night = report(
        Alert("feature_shift", "action", "unknown_level", NAME, NAME, {"records": 40}),
        Alert("no_data", "watch", "no_data", facts={"since": "2026-08-01"}),
        name=NAME,
        positive=(NAME,),
        model=replace(usual.model, importances={NAME: 1}, left_out={NAME: "constant"}),
        features=(replace(usual.features[0], feature=NAME),),
        subgroups=(replace(usual.subgroups[0], subgroup=NAME, level=NAME),),
        to_test={"high": 1_234_567},
    )
    issues = (DataIssue(NAME, "not a number", 3),)
    return RenderedReport.of(replace(night, outcomes=(*night.outcomes, usual), issues=issues), "zh")


def mail_body(rendered):
    mail = rendered.mail()
    body = mail.get_body(["html"]).get_content()
    for part in mail.walk():
        if cid := part["Content-ID"]:
            png = b64encode(part.get_content()).decode()
            body = body.replace(f"cid:{cid.strip('<>')}", f"data:image/png;base64,{png}")
    return body


@pytest.mark.trial
def test_page_and_mail_read_whole_on_a_phone_and_a_desk_and_axe_finds_nothing(browser, rendered):
    with browser.new_page(offline=True) as tab:
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        # The page's own policy would outlast it in the tab, so it comes last.
        for html in (mail_body(rendered), rendered.page):
            tab.set_content(html)
            assert tab.locator("script, [onerror]").count() == 0
            for width in (1200, 375):
                tab.set_viewport_size({"width": width, "height": 667})
                check_layout(tab, rendered, width)
            if rendered.say.language == "zh":
                assert " ".join(NAME.split()) in tab.locator("h2").all_inner_texts()
            found = Axe().run(tab).response["violations"]
            assert [v for v in found if v["impact"] in ("serious", "critical")] == []
        assert [url for url in requests if not url.startswith("data:")] == []


def check_layout(tab, rendered, width):
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    status = tab.get_by_text(rendered.say(f"status.{rendered.verdict.status}"), exact=True)
    assert status.first.bounding_box()["y"] < 200
    assert tab.locator("img, svg[role=img]").evaluate_all(
        "all => all.every(it => it.clientWidth > 150 && it.naturalWidth !== 0)"
    )
