"""The sentence over a chart follows from the chart's data."""

from dataclasses import replace

import pytest

from riskward.reports.nightly.rendered import RenderedReport
from riskward.types.figures import Estimate


def takeaway(report, name):
    return RenderedReport.of(report, "en").sheets[0].figures[name].takeaway


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "came true"),
        ({"observed_expected": Estimate(1.03, 1.02, 1.04)}, "came true"),
        ({"observed_expected": Estimate(1.5, 1.3, 1.7)}, "ran too low"),
        ({"observed_expected": Estimate(0.6, 0.5, 0.7)}, "ran too high"),
        ({"observed_expected": Estimate(1.5, 0.9, 2.3)}, "may be chance"),
        ({"slope": Estimate(0.6, 0.5, 0.7)}, "too extreme"),
        ({"auc": Estimate(0.52, 0.47, 0.57)}, "may not tell positives from negatives"),
    ],
)
def test_calibration_is_called_good_only_when_it_is(report, changes, said):
    quality = report().outcomes[0].quality
    changed = replace(quality, overall=replace(quality.overall, **changes))
    assert said in takeaway(report(quality=changed), "curve")


def test_one_group_far_from_its_risk_is_named(report):
    quality = report().outcomes[0].quality
    curve = (*quality.curve[:-1], replace(quality.curve[-1], mean_risk=0.5))
    said = takeaway(report(quality=replace(quality, curve=curve)), "curve")
    assert "people given 50%, 3" in said


def test_the_latest_month_with_a_figure_is_quoted(report):
    *earlier, july, august = report().outcomes[0].balance
    risen = replace(july, prevalence=Estimate(0.25, 0.21, 0.29))
    night = report(balance=(*earlier, risen, replace(august, prevalence=None)))
    assert takeaway(night, "prevalence") == "25% were positive in Jul 2026, up from a usual 14%."
