"""The mail under the limits of real clients, as far as a browser can stand in for them."""

import re
from base64 import b64encode

import pytest

from riskward.config.settings import read_settings
from riskward.jobs.steps.report import last_report
from riskward.paths import SiteFolder
from tests.reports.clients import unsupported
from tests.reports.test_browser import mail_body

# The contrast between the lightest and the darkest pixel of each run of words, by WCAG's formula.
CONTRASTS = """async png => {
  const image = new Image();
  image.src = "data:image/png;base64," + png;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const linear = c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (texts.nextNode()) {
    const range = new Range();
    range.selectNode(texts.currentNode);
    const box = range.getBoundingClientRect();
    if (!box.width || !/[\\p{L}\\d]/u.test(texts.currentNode.data)) continue;
    const pixels = [box.x, box.y, box.width, box.height].map(n => n * devicePixelRatio);
    const {data} = canvas.getImageData(...pixels);
    let dark = 1, light = 0;
    for (let at = 0; at < data.length; at += 4) {
      const l = [0.2126, 0.7152, 0.0722].reduce((sum, w, c) => sum + w * linear(data[at + c]), 0);
      [dark, light] = [Math.min(dark, l), Math.max(light, l)];
    }
    found.push([texts.currentNode.data, (light + 0.05) / (dark + 0.05), dark]);
  }
  return found;
}"""


@pytest.fixture(scope="module")
def rendered(demo_built):
    folder = SiteFolder(demo_built[0].root)
    return last_report(folder, read_settings(folder.settings))


def test_the_mail_uses_only_what_gmail_and_outlook_support(rendered):
    assert list(unsupported(rendered.mail().get_body(["html"]).get_content())) == []


@pytest.mark.parametrize(
    "html",
    [
        '<div style="padding:4px">',
        '<td style="display:flex">',
        '<td style="border-top:14px solid red">',
        '<p style="margin:-4px">',
        '<p style="color:var(--ink)">',
        '<td style="background-color:#fff">',
        '<img src="data:," alt="a chart">',
        "<style></style>",
        "<svg></svg>",
    ],
)
def test_the_check_refuses_what_they_do_not(html):
    assert list(unsupported(html))


def test_the_mail_reads_with_images_blocked_and_without_the_optional_styles(browser, rendered):
    html = rendered.mail().get_body(["html"]).get_content()
    html = re.sub(r"(table-layout|word-break|display):[^;\"]+", "", html)
    with browser.new_page(offline=True, viewport={"width": 390, "height": 700}) as tab:
        tab.set_content(html)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390
        assert tab.get_by_text(rendered.verdict.steps[0]).bounding_box()["y"] < 600
        pictures = tab.locator("img").evaluate_all(
            "all => all.map(it => [it.naturalWidth, it.alt])"
        )
    # What a chart shows is also in words, with its figures.
    assert len(pictures) >= 2
    assert all(width == 0 and re.search(r"\d", alt) for width, alt in pictures)


def test_the_mail_reads_in_a_forced_dark_theme(browser, rendered):
    size = {"viewport": {"width": 390, "height": 700}, "device_scale_factor": 2}
    with browser.new_page(offline=True, **size) as tab:
        devtools = tab.context.new_cdp_session(tab)
        devtools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
        tab.set_content(mail_body(rendered))
        png = b64encode(tab.screenshot(full_page=True)).decode()
        found = tab.evaluate(CONTRASTS, png)
    assert len(found) > 30
    assert [words for words, contrast, _ in found if contrast < 4.5] == []
    # The theme took effect: the darkest pixel behind even the grey words is nearly black.
    assert found[0][2] < 0.02
