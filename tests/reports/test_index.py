"""From one night's page to the others, on screen and on paper."""

import re
from dataclasses import replace
from io import BytesIO

from pypdf import PdfReader

from riskward.reports.nightly.rendered import RenderedReport
from tests.reports.test_agreement import visible


def test_the_index_and_the_links_lead_through_every_night(demo_built):
    demo, _ = demo_built
    nights = demo.column("select distinct night::varchar from runs order by 1 desc")

    def page(name):
        return (demo.root / "reports" / f"{name}.html").read_text(encoding="utf-8")

    rows = re.findall(
        r'href="(.*?)\.html".*?class="badge \w+" style=".*?">(\w+)</span></td><td>(.*?)<',
        page("index"),
    )
    assert [night for night, _, _ in rows] == nights
    for (night, status, headline), before in zip(rows, [*nights[1:], None], strict=True):
        assert visible(page(night)).startswith(f"{status}: {headline}".replace("’", "'"))
        assert re.findall(r'rel="prev" href="(.*?)\.html"', page(night)) == [before] * bool(before)
        assert 'href="index.html"' in page(night)


def test_each_printed_page_carries_the_site_the_date_and_its_number(browser, report):
    site = 'north "</style>\\ wing'
    with browser.new_page(offline=True) as tab:
        tab.set_content(RenderedReport.of(replace(report(), site=site), "en").page)
        pages = [page.extract_text() for page in PdfReader(BytesIO(tab.pdf())).pages]
    assert len(pages) > 2
    for number, text in enumerate(pages, 1):
        assert f"{site} · 1 Sep 2026 · Use today" in text
        assert f"{number} / {len(pages)}" in text
