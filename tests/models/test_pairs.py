"""The blend keeps the pairs that are there, and no others."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import log_loss

from riskward.config.model import ModelSettings
from riskward.models import CalibratedScorecard
from riskward.models.data.sample import Sample
from riskward.models.learners.pairs.binning import MIN_PEOPLE, choose_bins
from riskward.models.learners.pairs.search import find_pairs
from riskward.models.metrics.logistic import expit
from riskward.models.scorecard.scoring import score
from riskward.types.scorecard import Cuts


def checkups(count, seed):
    """Haemoglobin cuts one way in men and the other in women, and age counts only without hdl."""
    random = np.random.default_rng(seed)
    hgb, age, hdl, wbc, plt = random.normal(size=(5, count))
    male, absent = random.random((2, count)) < 0.5
    risks = expit(np.where(male, hgb, -hgb) + 1.2 * absent * age + 0.5 * wbc - 1)
    columns = {"same": 1.0, "hgb": 140 + 15 * hgb, "sex": np.where(male, "M", "F"), "age": age}
    columns |= {"hdl": np.where(absent, np.nan, hdl), "wbc": wbc, "plt": plt}
    return pl.DataFrame(columns).fill_nan(None), random.random(count) < risks, risks


def pair_names(model, features):
    return {term.name for term in model.scorecard(features).terms if term.kind == "pair"}


def test_the_true_pairs_are_found_and_stored_as_they_were_fitted():
    features, labels, _ = checkups(3000, seed=0)
    model = CalibratedScorecard().fit(features, labels)
    assert pair_names(model, features) == {"hgb × sex", "age × hdl"}
    new, labels, truth = checkups(5000, seed=1)
    risks = model.predict_proba(new)[:, 1]
    assert log_loss(labels, risks) < log_loss(labels, truth) + 0.015
    stored = score(model.scorecard(features), Cuts(0.3, 0.6), new)
    assert stored["risk"].to_numpy() == pytest.approx(risks, abs=1e-9)


@pytest.mark.parametrize("most", [0, 1])
def test_max_pairs(most):
    features, labels, _ = checkups(1500, seed=0)
    model = CalibratedScorecard(ModelSettings(max_pairs=most)).fit(features, labels)
    assert len(pair_names(model, features)) == most


def search(values, labels, weights=None, persons=None, logit=None):
    weights = np.ones(len(labels)) if weights is None else weights
    persons = np.arange(len(labels)) if persons is None else persons
    sample = Sample(values, np.zeros(values.shape[1], int), labels, weights, persons)
    logit = sample.log_odds if logit is None else logit
    columns = list(range(sample.width))
    return find_pairs(sample, columns, lambda rows: np.full(len(rows), logit), ModelSettings())


@pytest.mark.parametrize("case", ["plain", "rare", "visits", "weights"])
def test_noise_keeps_no_pair(case):
    for seed in range(10):
        random = np.random.default_rng(seed)
        values = random.normal(size=(1000, 8))
        labels = random.random(1000) < (0.05 if case == "rare" else 0.3)
        persons = np.arange(1000).repeat(4 if case == "visits" else 1)
        weights = np.where(random.random(1000) < 0.1, 20.0, 1) if case == "weights" else None
        assert not search(values[persons], labels[persons], weights, persons).grids


def test_a_pair_that_only_the_choice_of_whom_to_test_made_is_undone_by_the_weights():
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(8000, 3)), random.random(8000) < 0.4
    chances = np.where(labels == (values[:, 0] * values[:, 1] > 0), 1, 0.25)
    tested = random.random(8000) < chances
    assert search(values[tested], labels[tested]).grids
    assert not search(values[tested], labels[tested], 1 / chances[tested]).grids


def test_a_sparse_cell_says_nothing_of_the_results_in_it():
    random = np.random.default_rng(0)
    values = random.integers(2, size=(1000, 2)).astype(float)
    labels = random.random(1000) < np.where(values[:, 0] == values[:, 1], 0.8, 0.2)
    values[:40], values[:2] = (2, 0), (2, 1)
    flipped = labels.copy()
    labels[:2], flipped[:2] = True, False
    one, other = (search(values, each, logit=0.0).grids[0].cells for each in (labels, flipped))
    assert one == pytest.approx(other, abs=1e-6)


def test_no_bin_is_small_and_no_edge_is_a_persons_value():
    for seed in range(30):
        random = np.random.default_rng(seed)
        values = random.lognormal(size=random.integers(30, 3000)) * 10.0 ** random.integers(-6, 7)
        values[random.random(len(values)) < random.random() * 0.8] = 0
        bins = choose_bins(values, 0, is_category=False)
        assert np.bincount(bins.places(values))[1:].min() >= MIN_PEOPLE
        assert not set(bins.starts) & set(values)
    levels = np.repeat([0.0, 1, 2], [50, MIN_PEOPLE - 1, MIN_PEOPLE])
    assert choose_bins(levels, 0, is_category=True).levels == (0, 2)


@pytest.mark.trial
def test_a_night_finds_a_pair_and_gives_it_as_a_reason(site):
    features, labels, _ = checkups(1200, seed=0)
    results = pl.Series(labels).cast(pl.Int8).scatter(range(100), None)
    site.load(features.with_row_index("id").with_columns(infected=results))
    site.edit('hgb = {kind = "number"', 'hgb = {kind = "number", label = "Hb"')
    site("run")
    assert "hgb × sex" in site("models", "show")
    assert site.value(
        "select count(*) from worklist where reasons like 'Hb 1% with sex M: raises%'"
    )
    assert site.value("select count(*) from worklist where reasons like '% with hdl missing:%'")
    importance = "select sum(importance) from model_terms where piece = 'missing'"
    assert site.value(importance) == pytest.approx(1)


def test_a_pair_of_correlated_features_is_found():
    random = np.random.default_rng(0)
    today, before = 2 * random.normal(size=4000) + random.normal(size=(2, 4000))
    labels = random.random(4000) < expit(-1.2 * np.minimum(today, before) - 2)
    features = pl.DataFrame({"today": today, "before": before, "other": random.normal(size=4000)})
    assert pair_names(CalibratedScorecard().fit(features, labels), features) == {"today × before"}
