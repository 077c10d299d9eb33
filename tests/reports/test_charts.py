from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from riskward.reports.axes import number_axis, percent_axis, step_axis
from riskward.reports.charts import Chart, Line
from riskward.reports.rendering import picture


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.integers(-(10**9), 10**9).map(lambda n: n / 1000), min_size=1, max_size=4))
def test_an_axis_holds_its_values_under_a_few_labels(values):
    axis = number_axis(values)
    assert axis.low <= min(values) <= max(values) <= axis.high
    assert 2 <= len(axis.ticks) <= 6


def test_the_latest_step_is_always_labelled():
    assert [label for _, label in step_axis("abcdefghij").ticks] == ["a", "d", "g", "j"]


def test_a_missing_value_breaks_a_line():
    line = Line([0, 1, 2, 3, 4], [1, 2, None, float("nan"), 5])
    assert line.lines() == [[(0, 1), (1, 2)], [(4, 5)]]


def test_a_picture_draws_its_ticks_without_the_servers_fonts():
    chart = Chart(step_axis(["2026-01"]), percent_axis([0.3]), [], "")
    assert picture(chart).startswith(b"\x89PNG")
    assert picture(chart) != picture(replace(chart, x=step_axis(["2026-02"])))
