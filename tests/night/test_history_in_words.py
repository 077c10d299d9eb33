"""History is put into the words that people know, and no reason is given twice."""

import re

import numpy as np
import polars as pl
import pytest


@pytest.mark.trial
def test_history_takes_its_columns_label_and_each_reason_is_given_once(site):
    random = np.random.default_rng(0)
    person, year = np.divmod(np.arange(1600), 4)
    level, noise = random.normal(size=400)[person], random.normal(size=1600)
    # A first checkup is the riskiest, so each missing history feature raises the risk.
    logit = np.where(year == 0, 2, -3 + 3 * level + 2 * np.roll(noise, 1))
    visits = pl.DataFrame(
        {
            "patient_id": person + 1000,
            "date": np.datetime64("2022-03-01") + 365 * year,
            "glu": (6 + level + noise).round(1),
            "infected": (logit + random.logistic(size=1600) > 0).astype(int),
        }
    )
    new = visits.tail(80).with_columns(
        patient_id=pl.int_range(80) + 5000, date=pl.date(2025, 3, 1), infected=None
    )
    site.load(pl.concat([visits, new]))
    site.edit("\nglu = {", '\nglu = {label = "glucose", unit = "mmol/L", ')
    site("run")
    explained = site("explain", "1000@2023-03-01")
    assert re.search(r"(previous|change in|mean) glucose -?[\d.]+ mmol/L", explained), explained
    assert not re.search(r"\.\d{4}", site("explain", "1000@2025-02-28"))
    assert "where person_id" in site("explain", "1000", status=2)
    reasons = [each.split("; ") for each in site.column("select reasons from worklist") if each]
    assert any("no earlier glucose: raises risk" in each for each in reasons)
    assert all(len(each) == len(set(each)) for each in reasons)
