from dataclasses import replace
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from riskward.reports.charts.axes import Axis, month_axis, number_axis, percent_axis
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
    months = month_axis(date(2026, month, 1) for month in range(1, 11))
    assert [label for _, label in months.ticks] == ["2026-01", "2026-04", "2026-07", "2026-10"]


def test_a_missing_value_breaks_a_line():
    line = Line([0, 1, 2, 3, 4], [1, 2, None, float("nan"), 5])
    assert line.lines() == [[(0, 1), (1, 2)], [(4, 5)]]


def test_a_picture_draws_its_ticks_without_the_servers_fonts():
    chart = Chart(month_axis([date(2026, 1, 1)]), percent_axis([0.3]), [], "")
    assert picture(chart).startswith(b"\x89PNG")
    assert picture(chart) != picture(replace(chart, x=month_axis([date(2026, 2, 1)])))


def test_marks_are_traced_where_their_values_lie():
    paths = Paths(Chart(Axis(0, 4, []), Axis(0, 10, [(0, "0"), (5, "5")]), [], ""), 400, 100)
    series = Line([0, 1, 2, 3, 4], [1, 2, 2, None, 12], [0, 1, 1, None, None], [2, 3, 4, 5, 6])
    assert paths.lines(series) == "M0 90 100 80 200 80M400 0"
    assert paths.dots(series) == "M0 90 0 90M100 80 100 80M200 80 200 80M400 0 400 0"
    assert paths.whiskers(series) == "M0 100 0 80M100 90 100 70M200 90 200 60"
    assert paths.bands(series) == "M0 100 100 90 200 90 200 60 100 70 0 80"
    assert paths.boxes(Bars([1, 2], [5, 0], [2, 2], width=1)) == "M50 80 50 30 150 30 150 80"
    assert (paths.rules(zero=True), paths.rules(zero=False)) == ("M0 100 400 100", "M0 50 400 50")
