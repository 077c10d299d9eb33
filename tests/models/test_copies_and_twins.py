"""Repeated rows share a fold, and repeated columns become one feature."""

import numpy as np
import polars as pl
import pytest

from riskward.models import RiskBlend, SequentialSelector
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.sample import Sample
from riskward.models.metrics.auc import auc

TWIN = "twin of another feature"


def groups(values, persons=None):
    count = len(values)
    persons = np.arange(count) if persons is None else persons
    labels, numbers = np.arange(count) % 3 == 0, np.zeros(values.shape[1], int)
    return group_copies(Sample(values, numbers, labels, np.ones(count), persons)).persons


def test_noise_that_is_there_three_times_is_still_noise(trained):
    random = np.random.default_rng(0)
    values = random.normal(size=(150, 25))
    values[random.random(values.shape) < 0.1] = np.nan
    rows = np.tile(np.arange(150), 3)
    values, labels = values[rows], (random.random(150) < 0.3)[rows]
    model = trained(pl.DataFrame(values), labels)
    assert (model.folds == model.folds[rows]).all()
    assert model.validation.auc == pytest.approx(0.5, abs=0.12)
    risks = RiskBlend().fit(values, labels).held_out_risks_
    assert auc(risks, labels, np.ones(450)) == pytest.approx(0.5, abs=0.12)
    selector = SequentialSelector(n_features=5)
    assert list(selector.fit(values, labels).order_) == list(
        selector.fit(values, labels, groups=rows).order_
    )


def test_a_copy_joins_all_the_records_of_both_people():
    values = np.random.default_rng(0).normal(size=(200, 4))
    values[199] = values[0]
    found = groups(values, np.arange(200) // 2)
    assert len({*found[[0, 1, 198, 199]]}) == 1
    assert len({*found}) == 99


def test_rows_that_are_equal_by_chance_stay_apart():
    random = np.random.default_rng(0)
    coarse = random.integers(0, [2, 3, 5], (600, 3)).astype(float)
    panel = np.where(np.arange(600)[:, None] < 300, random.normal(size=(600, 30)), np.nan)
    assert len({*groups(coarse)}) == len({*groups(np.hstack([coarse[:, :2], panel]))}) == 600


def test_no_group_is_too_large_for_a_fold():
    symptoms = np.tile(np.arange(300.0)[:, None] % 2, 40)
    assert len({*groups(symptoms)}) == 300


def test_one_test_in_two_units_is_one_feature(clinic, trained):
    frame, labels, _ = clinic(1000)
    row = pl.int_range(pl.len())
    model = trained(
        frame.with_columns(
            crp_si=pl.when(row > 20).then(pl.col("crp") * 9.524),
            age_band=(pl.col("age") / 6).round(),
            never_smoked=pl.when(pl.col("smoker") == 1).then(pl.lit("n")).otherwise(pl.lit("y")),
            related=pl.col("age") + 2.5 * pl.col("noise"),
        ),
        labels,
    )
    twins = {name for name, why in model.left_out.items() if why == TWIN}
    assert twins == {"crp_si", "age_band", "never_smoked"}


def test_twins_both_stay_where_each_is_often_the_only_value(clinic, trained):
    frame, labels, _ = clinic(600)
    row = pl.int_range(pl.len())
    frame = frame.with_columns(
        age=pl.when(row < 400).then("age"), months=pl.when(row >= 200).then(pl.col("age") * 12)
    )
    assert TWIN not in trained(frame, labels, method="naive-bayes").left_out.values()


def test_the_preferred_twin_stays(clinic, trained):
    frame, labels, _ = clinic(300)
    frame = frame.with_columns(months=pl.col("age") * 12)
    assert trained(frame, labels, method="logistic", prefer=["months"]).left_out == {"age": TWIN}
