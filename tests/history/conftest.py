"""People who return, whose risk follows the rise in their glucose."""

import numpy as np
import polars as pl
import pytest

from riskward import Site


def make_visits(people=300, *, seed=0, rise=3.0):
    """Four yearly visits each, up to 2025. A result comes a week later, and 2025 has none."""
    random = np.random.default_rng(seed)
    person, year = np.divmod(np.arange(4 * people), 4)
    glucose = (
        5.5 + 0.8 * random.normal(size=people)[person] + random.normal(0, 0.4, len(year))
    ).round(1)
    hgb = random.normal(140, 15, len(year)).round()
    change = np.where(year > 0, glucose - np.roll(glucose, 1), 0)
    logit = -1 + rise * change + 0.3 * (glucose - 5.5) - 0.04 * (hgb - 140)
    day = np.datetime64("2022-10-01") + 365 * year + person % 60
    return pl.DataFrame(
        {
            "id": [f"r{p:03}-{y}" for p, y in zip(person, year, strict=True)],
            "patient_id": [f"p{p:03}" for p in person],
            "date": day,
            "glucose": glucose,
            "hgb": hgb,
            "ill": (logit + random.logistic(size=len(year)) > 0).astype(int),
            "result_date": day + 7,
        }
    ).with_columns(pl.when(pl.col("date").dt.year() < 2025).then(pl.col("ill", "result_date")))


@pytest.fixture(scope="session")
def visits():
    return make_visits


@pytest.fixture(scope="session")
def first_night(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("history") / "site")
    site.init(make_visits(), outcome="ill")
    site.run()
    return site.folder.root
