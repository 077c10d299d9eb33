"""The quick look at an archived file agrees with the search of its rows."""

import re

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from riskward.config.settings import check_settings
from riskward.config.vocabulary import normalise_name
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.erasure.erase import details_among
from riskward.warehouse.erasure.forgotten import People
from riskward.warehouse.erasure.matching import Matcher, compact
from riskward.warehouse.erasure.redaction import is_clear, search

PIECES = [
    *',;"\n 7_',
    "\r\n",
    "P01",
    "40",
    "ANN",
    "Lee",
    "李",
    "雷",
    "Ｐ０１",
    r'{"a": "\u674e雷"}',
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, st.sampled_from(["utf_8", "utf_16", "gb18030"]))
def test_skimming_clears_the_files_that_searching_does(tmp_path_factory, text, encoding):
    outcomes = {"y": {"positive": ["1"], "negative": ["0"]}}
    layout = Layout(check_settings({"outcomes": outcomes}, "The settings"), [])
    matcher = Matcher(People({"P0140"}, set(), {"ann lee", "李雷"}), set(), set())
    (path := tmp_path_factory.getbasetemp() / "skimmed.csv").write_bytes(text.encode(encoding))
    assert is_clear(path, layout, matcher) == search(path, layout, matcher).is_clear


def test_ascii_is_compacted_as_any_text_is():
    text = "".join(map(chr, range(128)))
    assert compact(text) == re.sub(r"[\W_]+", "", normalise_name(text))


def test_a_detail_that_somebody_else_has_is_found_among_many_cells():
    rows = pl.select(c0=pl.format("Ann-{}", pl.int_range(200_000)), c1=pl.lit("Ｌee"), c2=None)
    details = {"ann7", "ann199999", "lee"}
    assert details_among(rows.cast(pl.String).lazy(), {*details, "ann"}) == details
