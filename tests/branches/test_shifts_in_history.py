"""A branch's shifted readings become its people's history, and stay out of a model that travels."""

import json
from datetime import date

import numpy as np
import polars as pl
import pytest

from riskward import Site
from riskward.models.monitoring.branch_readings import measure
from riskward.types.branches import Branches, BranchShift
from riskward.types.monitoring import Checkups

SHIFT, ONSET = 1.5, np.datetime64("2024-01-01")


def visits(people=900):
    """Visits each half year. The risk follows a person's own level, which each reading blurs."""
    random = np.random.default_rng(0)
    person, visit = np.divmod(np.arange(10 * people), 10)
    level = random.normal(size=people)[person]
    day = np.datetime64("2021-01-01") + 183 * visit + random.integers(0, 183, people)[person]
    clinic = np.array(["east", "north", "west"])[person % 3]
    reading = level + random.normal(size=len(day)) + SHIFT * ((clinic == "east") & (day >= ONSET))
    risk = 1 / (1 + np.exp(1 - 1.3 * level))
    columns = {"patient_id": person + 1000, "date": day, "clinic": clinic, "x": reading.round(2)}
    return pl.DataFrame(columns | {"ill": (random.random(len(day)) < risk).astype(int), "p": risk})


def between(start, end):
    return visits().filter(pl.col("date").cast(pl.String).is_between(pl.lit(start), pl.lit(end)))


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    """A site, a year and a half after the east's analyser changed."""
    site = Site(tmp_path_factory.mktemp("shifts_in_history") / "site")
    site.init(between("2021", "2024").drop("p"), outcome="ill", branch="clinic", model="logistic")
    site.run(as_of=date(2024, 1, 1))
    for start, end in ("2024", "2024-04-01"), ("2024-04-02", "2025-07-01"):
        site.ingest(between(start, end).drop("p"))
        site.run(as_of=date.fromisoformat(end))
    return site


@pytest.mark.trial
def test_a_correction_grows_as_the_shifted_readings_become_history(corrected, tmp_path):
    assert "earlier mean x" in corrected.model().importances
    later = between("2025-07-02", "2026").filter(clinic="east")
    corrected.score(later.drop("p", "ill"), out=tmp_path / "risks.csv")
    assert pl.read_csv(tmp_path / "risks.csv")["risk"].mean() == pytest.approx(
        later["p"].mean(), rel=0.15
    )


@pytest.mark.trial
def test_a_model_travels_without_the_correction(corrected, tmp_path):
    with_corrections = corrected.sql("from branch_corrections")["model_id"]
    written = corrected.export_model(tmp_path / "model.json")
    assert corrected.model().model_id in with_corrections
    assert written.model_id not in with_corrections
    terms = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))["terms"]
    assert all(abs(term["constant"]) < 0.3 for term in terms if term.get("level") == "east")


def test_an_old_shift_keeps_its_size_when_few_records_from_before_it_are_left():
    days = np.repeat(np.arange(19_996, 21_000), 20)
    names = pl.Series(["east", "west"] * (len(days) // 2))
    values = np.random.default_rng(0).normal(size=len(days))
    values += (names == "east").to_numpy() & (days >= 20_000)
    sample = Branches(Checkups(days, pl.DataFrame({"x": values})), names, {}, "clinic")
    standing = [BranchShift("east", "x", 20_000, amount=1.0, logit_change=-0.5)]
    assert measure(standing, sample) == standing
