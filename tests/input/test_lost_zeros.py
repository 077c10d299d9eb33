"""Person ids that a spreadsheet has stripped of their leading zeros are noticed."""

import polars as pl
import pytest

ALERTS = "select severity, message from open_alerts where kind = 'lost_zeros'"


@pytest.mark.parametrize("is_of_people", [False, True])
def test_ids_without_their_zeros_raise_an_alert_until_the_load_is_void(
    site, checkups, is_of_people
):
    first = checkups(60).with_columns(
        patient_id=pl.format("00{}", pl.int_range(60) // 2 + 100),
        date=pl.date(2024 + pl.int_range(60) % 2, 3, 1),
    )
    site.load(first)
    assert site.rows(ALERTS) == []
    later = first.with_columns(pl.col("patient_id").cast(int), id="new " + pl.col("id"))
    later = later.unique("patient_id")
    site.load(later.select("patient_id", "sex") if is_of_people else later)
    [(severity, message)] = site.rows(ALERTS)
    assert severity == "action"
    assert message.startswith("30 people have their id both with and without leading zeros")
    assert "riskward loads void 2" in message
    site("loads", "void", 2)
    assert site.rows(ALERTS) == []
