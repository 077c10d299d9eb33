"""A term's shape is the model's, and shows no value that only a few records have."""

import numpy as np
import polars as pl
import pytest

from riskward.reports.charts.terms import term_shapes
from riskward.reports.i18n.translator import Translator
from riskward.types.shapes import shape_of
from riskward.types.terms.category import CategoryTerm
from riskward.types.terms.number import NumberTerm, Piece
from riskward.types.terms.pair import Axis, PairTerm

HGB = NumberTerm("hgb", (Piece(-np.inf, 0.1, -0.05, 0.001),), 0.3, typical=140.0, importance=1)
WARD = CategoryTerm("ward", {"a": -0.5, "b": 0.5, "rare": 2}, 0, "a", 1)


def records(n=300, seed=0):
    hgb = np.random.default_rng(seed).normal(140, 15, n).round(1)
    return pl.DataFrame({"hgb": hgb, "ward": (["rare"] * 9 + ["a", "b"] * n)[:n]})


@pytest.mark.parametrize("n", [35, 80, 300, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_a_number_is_drawn_as_the_model_has_it_and_never_to_its_extremes(n, seed):
    rows = records(n, seed)
    shape = shape_of(HGB, rows)
    distances = np.array(shape.values) - 140
    assert shape.lines[None] == pytest.approx(0.1 - 0.05 * distances + 0.001 * distances**2)
    assert (
        min((rows["hgb"] <= shape.values[0]).sum(), (rows["hgb"] >= shape.values[-1]).sum()) >= 10
    )
    assert shape.missing is None


def test_rare_levels_and_tiny_sites_are_not_drawn():
    assert shape_of(WARD, records()).values == ("a", "b")
    assert shape_of(HGB, records(25)) is None


def test_a_pair_has_a_line_for_each_level_along_its_number():
    cells = ((0, 0, 0), (0, -1, 1), (0, 2, -2))
    pair = PairTerm(Axis("ward", levels=("a", "b")), Axis("hgb", (-np.inf, 140)), cells, 1)
    shape = shape_of(pair, records())
    assert {ward: (line[0], line[-1]) for ward, line in shape.lines.items()} == {
        "a": (-1, 1),
        "b": (2, -2),
    }
    [chart] = term_shapes([shape], Translator("en", units={"hgb": "g/L"})).drawing
    assert ([mark.label for mark in chart.marks], chart.x.title) == (
        ["ward a", "ward b"],
        "hgb · g/L",
    )


def test_the_model_card_draws_the_main_terms(demo_built):
    demo, _ = demo_built
    page = (demo.root / "reports" / "latest.html").read_text(encoding="utf-8")
    for feature in ("pgii", "sex", "age"):
        assert f"The effect of {feature} on the odds" in page
