import numpy as np
import polars as pl
import pytest

from riskward.models.preprocessing.preparation import Preparation, fill_values
from riskward.models.preprocessing.resampling import rebalanced
from riskward.models.training.leaks import Leak, find_leaks


@pytest.fixture
def table(as_sample):
    features = pl.DataFrame(
        {
            "even": [1, 2, 4, 6, 8, 9, None],
            "skewed": [1, 1, 2, 2, 3, 111, None],
            "flag": [0, 0, 0, 0, 1, 1, None],
            "sex": ["f", "m", "m", "m", "f", "m", None],
        }
    )
    return as_sample(features, [0, 0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize(
    ("rule", "fills"),
    [("auto", [5, 2, 0, 1]), ("mean", [5, 20, 1 / 3, 1]), ("median", [5, 2, 0, 1])],
)
def test_each_rule_fills_as_it_says(table, rule, fills):
    assert fill_values(table, rule).tolist() == pytest.approx(fills)


def test_scaling_is_standard_or_min_max(table):
    standard = Preparation.of(table)(table.values)
    unit = Preparation.of(table, scale="min-max")(table.values)
    assert np.allclose([standard.mean(axis=0), standard.std(axis=0) - 1], 0)
    assert np.allclose([unit.min(axis=0), unit.max(axis=0) - 1], 0)


def test_a_level_that_training_never_saw_counts_as_missing(as_sample):
    sample = as_sample(pl.DataFrame({"ward": ["a", "b", "b", "new", None]}), [0, 1, 0, 1, 0])
    matrix = Preparation.of(sample.rows(np.arange(3)))(sample.values)
    assert matrix[3].tolist() == matrix[4].tolist() == matrix[1].tolist()


def test_a_linear_model_of_the_matrix_is_the_same_as_its_terms(patients, as_sample):
    sample = as_sample(*patients())
    preparation = Preparation.of(sample)
    slopes = np.random.default_rng(0).normal(size=len(preparation.owners))
    terms = preparation.linear(0.3, slopes, sample.levels)
    np.testing.assert_allclose(
        terms.logits(sample.values), 0.3 + preparation(sample.values) @ slopes
    )


@pytest.mark.parametrize("imbalance", ["priors", "undersample", "smote"])
def test_rebalancing_evens_the_classes_and_keeps_every_positive(imbalance, patients, as_sample):
    sample = as_sample(*patients())
    even = rebalanced(sample, imbalance)
    assert even.prevalence == pytest.approx(0.5)
    assert set(even.persons[even.labels]) == set(sample.persons[sample.labels])


def test_smote_makes_records_like_real_positives_gaps_and_all(patients, as_sample):
    sample = as_sample(*patients(1000))
    real = sample.values[sample.labels]
    made = rebalanced(sample, "smote").values[len(sample) :]
    assert np.isnan(made).mean(axis=0) == pytest.approx(np.isnan(real).mean(axis=0), abs=0.04)
    assert (np.nanmax(made, axis=0) <= np.nanmax(real, axis=0) + 1e-9).all()
    assert set(made[~np.isnan(made[:, 3]), 3]) == {0, 1, 2}
    assert not np.isin(made[:, 5], real[:, 5]).any()


def test_a_column_that_gives_the_result_away_is_a_leak(patients, as_sample):
    features, labels = patients()
    features = features.with_columns(
        titre=pl.col("noise") - pl.Series(20.0 * labels),
        dose=pl.when(pl.Series(labels)).then("crp"),
        letter=pl.Series(np.where(labels, "treat", "discharge")),
        name=pl.int_range(pl.len()).cast(pl.String),
        rare=pl.when(pl.int_range(pl.len()) < 12).then(pl.Series(labels * 1.0)),
    )
    assert find_leaks(as_sample(features, labels)) == [
        Leak(6, "values"),
        Leak(7, "filled"),
        Leak(8, "values"),
    ]
