"""A changed analyser is converted from its day on, in whichever load a checkup comes."""

import polars as pl
import pytest

CONVERT = 'convert = [{ branch = "east", from_date = 2025-03-01, multiply = 0.5 }]'


@pytest.mark.trial
def test_a_checkup_that_comes_again_is_converted_by_its_own_date(site, checkups):
    records = checkups(80).with_columns(
        clinic=pl.Series(["east", "west"] * 40),
        date=pl.date(2025, 2, 27) + pl.duration(days=pl.int_range(80) // 20),
    )
    site.load(records, "--branch", "clinic")
    site.edit("\nwbc ", f'\nwbc = {{ kind = "number", {CONVERT} }} #')
    site.load(records.with_columns(pl.col("age") + (pl.int_range(80) == 0)))
    site.load("id,wbc\nr00000,8\nr00040,8\nr00041,8\n")
    expected = dict(records.select("id", "wbc").rows()) | {"r00000": 8, "r00040": 8, "r00041": 8}
    expected |= {f"r{row:05}": expected[f"r{row:05}"] / 2 for row in range(40, 80, 2)}
    assert dict(site.rows("select record_id, wbc from clean_records")) == expected


def test_a_site_without_dates_is_refused_a_date(site, checkups):
    site.load(checkups(80))
    site.edit("\nwbc ", '\nwbc = { kind = "number", convert = [{ from_date = 2025-03-01 }] } #')
    assert "may come without a checkup date" in site("run", status=2)
