from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from riskward.reports.charts.axes import Axis, number_axis, percent_axis, step_axis
from riskward.reports.charts.paths import Paths
from riskward.reports.charts.shapes import Bars, Chart, Line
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


def test_marks_are_traced_where_their_values_lie():
    paths = Paths(Chart(Axis(0, 4, []), Axis(0, 10, [(0, "0"), (5, "5")]), [], ""), 400, 100)
    series = Line([0, 1, 2, 3, 4], [1, 2, 2, None, 12], [0, 1, 1, None, None], [2, 3, 4, 5, 6])
    assert paths.lines(series) == "m0 90 100-10h100m200-80"
    assert paths.dots(series) == "m0 90h0m100-10h0m100 0h0m200-80h0"
    assert paths.whiskers(series) == "m0 100v-20m100 10v-20m100 20v-30"
    assert paths.bands(series) == "m0 100 100-10h100v-30l-100 10-100 10"
    assert paths.boxes(Bars([1, 2], [5, 0], [2, 2], width=1)) == "m50 80v-50h100v50"
    assert (paths.rules(zero=True), paths.rules(zero=False)) == ("m0 100h400", "m0 50h400")
