"""A small centre with half a year of history and a first model, to go on from."""

import shutil
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder
from tests.conftest import Clinic


def first_of(month):
    """Month 0 is the first after the history."""
    return date(2025 + (6 + month) // 12, (6 + month) % 12 + 1, 1)


def make_month(month, n=1200, *, odds=1.0, analyser=0.0, seed=0):
    """Checkups of which about a fifth are positive, with each one's true risk."""
    random = np.random.default_rng([month + 100, seed])
    first = first_of(month)
    days = np.sort(random.integers((first_of(month + 1) - first).days, size=n))
    pgi, age, wbc = random.normal(size=(3, n))
    risk = 1 / (1 + np.exp(1.7 - 0.9 * pgi - 0.6 * age) / odds)
    return pl.DataFrame(
        {
            "id": [f"m{month + 6:02}-{seed}-{row:04}" for row in range(n)],
            "checkup_date": [first + timedelta(int(day)) for day in days],
            "pgi": (70 + 14 * (pgi + analyser)).round(1),
            "age": (50 + 11 * age).round(),
            "wbc": np.exp(1.8 + 0.25 * wbc).round(2),
            "sex": random.choice(["F", "M"], n),
            "infected": (random.random(n) < risk).astype(int),
            "true_risk": risk,
        }
    )


class Centre(Clinic):
    month = staticmethod(make_month)

    def night(self, month, *files, reported=False):
        """The night that ends a month, with these files in the inbox. Reports take the longest."""
        for place, rows in enumerate(files):
            self.drop(rows.drop("true_risk", strict=False), f"{place}.csv")
        if reported:
            return self("run", "--as-of", first_of(month + 1))
        return run_night(SiteFolder(self.root), first_of(month + 1), reported=False)

    def alerts(self):
        return self.rows("select kind, severity, subject, state from alerts order by alert_id")

    def risk_ratio(self, checkups):
        """The mean of these records' first risks, over the truth."""
        first = dict(self.rows("select record_id, arg_min(risk, score_id) from scores group by 1"))
        return np.mean([first[each] for each in checkups["id"]]) / checkups["true_risk"].mean()


@pytest.fixture(scope="session")
def founded(tmp_path_factory):
    centre = Centre(tmp_path_factory.mktemp("centre") / "site")
    history = pl.concat(make_month(month) for month in range(-6, 0))
    centre.init(history.drop("true_risk"), "--model", "logistic")
    centre.set("monitoring", 'subgroups = ["sex"]\nbands = { age = [40, 60] }')
    centre.night(-1)
    return centre


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    def copy(centre):
        root = tmp_path_factory.mktemp("centre") / "site"
        return Centre(shutil.copytree(centre.root, root, symlinks=True))

    return copy


@pytest.fixture
def centre(founded, copy_of):
    return copy_of(founded)


@pytest.fixture(scope="session")
def quiet(founded, copy_of):
    """After one ordinary month. Read it only."""
    centre = copy_of(founded)
    centre.night(0, make_month(0))
    return centre


@pytest.fixture(scope="session")
def tripled(founded, copy_of):
    """After a month in which the odds tripled. Read it only."""
    centre = copy_of(founded)
    centre.night(0, make_month(0, odds=3), reported=True)
    return centre
