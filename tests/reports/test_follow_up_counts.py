from datetime import date, timedelta

import pytest

from riskward.reports.i18n.translator import Translator
from riskward.reports.nightly.follow_up import follow_up_in_words
from riskward.reports.privacy.follow_up import screen_follow_up
from riskward.types.follow_up import FollowUp

DAY = date(2026, 3, 2)


def night(site, days):
    site("run", "--as-of", DAY + timedelta(days))


@pytest.mark.trial
def test_the_report_counts_those_who_wait_or_left_untested(site, checkups):
    site.init(checkups(800, labelled=0.5).with_columns(date=DAY), "--model", "logistic")
    night(site, 0)
    report = site.root / "reports" / "latest.html"
    assert "Follow-up:" not in report.read_text()
    high = site.column("select record_id from worklist where tier = 'high'")
    site("mark", *high[:3], "--status", "declined")
    site.drop(checkups(200, first_id=900, labelled=0).with_columns(date=DAY + timedelta(30)))
    night(site, 31)
    assert f"over 30 days without a result: {len(high) - 3}." in report.read_text()

    site.drop(checkups(1, first_id=2000, labelled=0).with_columns(date=DAY + timedelta(91)))
    site.drop(f"id,infected\n{high[3]},1\n", "result.csv")
    night(site, 91)
    gone = "select state, count(*) from follow_up where tier = 'high' and left_on is not null"
    left = len(high) - 4
    assert dict(site.rows(f"{gone} group by 1")) == {
        "declined": 3,
        "tested": 1,
        "left untested": left,
    }
    assert f"untested in the past 30 days: ≈{round(left, -1)}." in report.read_text()
    assert "All or nearly all of the high-risk people" in report.read_text()


def test_no_small_count_of_follow_up_can_be_worked_out():
    def words(listed, overdue):
        counts = screen_follow_up(FollowUp(listed, overdue, 0, 0, 30))
        return follow_up_in_words(counts, Translator("en"))

    assert len({words(40, few) for few in range(1, 10)}) == 1
    assert len({words(40, 40 - few) for few in range(10)}) == 1
    assert "20" in words(40, 20)
    assert words(40, 0) == ""
