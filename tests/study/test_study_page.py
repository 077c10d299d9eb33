import re
from html import unescape

import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe

NAME = '<img src=x onerror="a">血糖' + "w" * 40


@pytest.fixture
def page(study, tmp_path):
    def written(records, *options):
        file = tmp_path / "study.html"
        found = study(records, "--report", file, "--n-bags", 5, *options)
        return file.read_text(encoding="utf-8"), found

    return written


def test_the_page_has_every_part_and_the_figures_of_the_json(page, checkups):
    records = checkups(150).with_columns(titre=pl.col("wbc") + 100 * pl.col("infected"))
    html, found = page(
        records, "--methods", "naive-bayes,tolerance+naive-bayes,fpusab", "--folds", 3
    )
    text = unescape(re.sub("<style>.*</style>|<[^>]+>", " ", html, flags=re.S))
    for part in (
        *(
            "AUC gain over naive-bayes",
            "ROC:",
            "Calibration:",
            "Net benefit:",
            "true positives",
        ),
        *("Importance", "Selected", "mean (SD)", "measurements, in each class", "Q-Q plots"),
        *("with one bag", "No tolerance", "Variance explained", "as a leak", "Riley"),
        *("runner-up", "Flow of participants", "Table 1", "Odds ratios", "Correlations:"),
        *("main terms of", "by subgroup", "Choosing at random", "Variance, positives", "TRIPOD+AI"),
    ):
        assert part in text
    for method in found["methods"]:
        assert f"{method['auc_lower']:.3f} to {method['auc_upper']:.3f}" in text
    assert not re.search(r"\b(nan|inf|None\b(?! beats))\b|<script|https?:|\bsrc=", html)
    none, *_, full = found["series"]["ablation"]
    assert [none["auc"], full["auc"]] == [method["auc"] for method in found["methods"][:2]]
    assert found["series_methods"]["components"] == "tolerance+naive-bayes"
    assert found["series"]["components"][-1]["amount"] > 0.9


def test_the_last_bag_count_is_the_methods_own_auc(page, checkups):
    _, found = page(
        checkups(150),
        "--methods",
        "asymmetric-bagging,prfs-fpusab,fpusab-svm,weighted-bagging",
        "--test-share",
        0.4,
    )
    for method in found["methods"]:
        assert found["series"][method["name"]][-1]["auc"] == pytest.approx(method["auc"])


@pytest.mark.trial
def test_names_stay_text_on_a_chinese_page_that_fits_a_phone(page, checkups, browser):
    records = checkups(150).rename({"hgb": NAME}).with_columns(pl.col("sex").replace("F", "<b>f"))
    methods = "fpusab,prfs-fpusab,pruned+linear-bayes,forward+logistic"
    html, _ = page(records, "--methods", methods, "--split", "holdout", "--language", "zh")
    assert "危险因素" in html
    with browser.new_page(offline=True) as tab:
        tab.set_content(html)
        for width in (375, 1200):
            tab.set_viewport_size({"width": width, "height": 667})
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.locator("img, b").count() == 0
        assert tab.get_by_text(NAME, exact=True).count() >= 4
        faults = Axe().run(tab).response["violations"]
    assert [fault for fault in faults if fault["impact"] in ("serious", "critical")] == []


def test_one_category_still_makes_a_page(page, checkups):
    html, _ = page(checkups(150).select("id", "sex", "infected"), "--split", "holdout")
    assert "Table 1" in html
    assert "Q-Q" not in html
