"""Someone who is known to be a case is not tested again, and is no hit."""

from datetime import date

import polars as pl
import pytest


@pytest.mark.trial
def test_a_positive_stands_until_a_later_negative_and_hit_rates_count_new_cases(site, checkups):
    def year(number, **columns):
        day = date(2020 + number, 6, 1)
        records = checkups(300).with_columns(person_id="id", date=day, **columns)
        return records.with_columns(id=pl.format("{}-{}", "id", pl.lit(number)))

    cases = set(year(0).filter(infected=1)["person_id"])
    cured = sorted(cases)[:20]
    second = year(1, infected=pl.when(~pl.col("id").is_in(cured)).then("infected").otherwise(0))
    site.load([year(0), second, year(3, infected=None)], "--model", "logistic")
    site("run")

    def listed():
        return set(site.column("select person_id from worklist"))

    def counted():
        return site.rows("select sum(results), sum(positives) from recent_tier_outcomes")[0]

    assert listed() & cases == set(cured)
    assert len(listed()) == 300 - len(cases) + 20
    assert counted() == (600 - len(cases), len(cases))
    assert site.value("select results from recent_calibration") == 600

    site.set(None, "recent_positive_days = 300")
    site("run")
    assert len(listed()) == 300
    assert counted() == (600, 2 * len(cases) - 20)
