"""The page and the mail as a browser shows them."""

from base64 import b64encode
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe

from riskward.config.folder import SiteFolder
from riskward.config.settings import read_settings
from riskward.jobs.report import last_edition
from riskward.records.alert import Alert
from riskward.records.report import DataIssue
from riskward.reports.edition import Edition

NAME = '<img src=x onerror="a">\r\nBcc: x@example.org =?utf-8?q?=0A?= 血糖 ' + "w" * 60


@pytest.fixture(params=["demo", "awkward names", "failed"])
def edition(request, report):
    if request.param == "failed":
        return Edition.of_failure(MemoryError(), "clinic", report().night, "en")
    if request.param == "demo":
        folder = SiteFolder(request.getfixturevalue("demo_built")[0].root)
        return last_edition(folder, read_settings(folder.settings))
    usual = report().outcomes[0]
    night = report(
        Alert("feature_shift", "action", "not_yet_checked", NAME, NAME),
        Alert("no_data", "watch", "not_yet_checked"),
        name=NAME,
        positive=(NAME,),
        model=replace(usual.model, importances={NAME: 1}, left_out={NAME: "constant"}),
        features=(replace(usual.features[0], feature=NAME),),
        subgroups=(replace(usual.subgroups[0], subgroup=NAME, level=NAME),),
        scored={"high": 1_234_567},
    )
    issues = (DataIssue(NAME, "not a number", 3),)
    return Edition.of(replace(night, outcomes=(*night.outcomes, usual), issues=issues), "zh")


@pytest.fixture(params=["page", "mail"])
def html(request, edition):
    if request.param == "page":
        return edition.page
    mail = edition.mail()
    body = mail.get_body(["html"]).get_content()
    for part in mail.walk():
        if cid := part["Content-ID"]:
            png = b64encode(part.get_content()).decode()
            body = body.replace(f"cid:{cid.strip('<>')}", f"data:image/png;base64,{png}")
    return body


def test_it_reads_whole_on_a_phone_and_a_desk_without_scripts_or_network(browser, edition, html):
    with browser.new_page(java_script_enabled=False, offline=True) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.set_content(html)
        for width in (375, 1200):
            page.set_viewport_size({"width": width, "height": 667})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            status = page.get_by_text(edition.say(f"status.{edition.verdict.status}"), exact=True)
            assert status.first.bounding_box()["y"] < 200
            for picture in page.locator("img, svg[role=img]").all():
                assert picture.bounding_box()["width"] > 150
                assert picture.evaluate("image => image.naturalWidth !== 0")
        assert page.locator("script, [onerror]").count() == 0
        assert [url for url in requests if not url.startswith("data:")] == []
        if edition.say.language == "zh":
            assert page.locator("h2").first.inner_text().startswith(" ".join(NAME.split()))


def test_axe_finds_nothing_serious(browser, html):
    with browser.new_page(viewport={"width": 375, "height": 667}, offline=True) as page:
        page.set_content(html)
        found = Axe().run(page).response["violations"]
    assert [v for v in found if v["impact"] in ("serious", "critical")] == []
