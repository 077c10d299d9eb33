import numpy as np
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

from riskward.models import CorrelationPruner, NaiveBayes, ToleranceSelector
from riskward.models.preprocessing.pruning import correlations
from riskward.models.selection.tolerance import ABLATIONS


class Landscape:
    """A criterion with a known worth for each set."""

    def __init__(self, worths):
        self.worths = worths

    def neighbours(self, chosen, candidates):
        subset = {*np.flatnonzero(chosen)} ^ {*candidates}
        return np.array([self.worths.get("".join("abc"[at] for at in sorted(subset)), 0.5)])


@pytest.mark.parametrize(
    ("search", "found"), [("no-tolerance", [0]), ("adding-only", [0, 1, 2]), ("full", [1, 2])]
)
def test_tolerance_crosses_a_dip_and_removing_drops_the_first_pick(search, found):
    worths = {"a": 0.7, "ab": 0.69, "ac": 0.69, "abc": 0.8, "bc": 0.85}
    assert ABLATIONS[search].run(Landscape(worths), [0, 1, 2], 3) == found


def test_a_dip_deeper_than_the_tolerance_is_not_crossed():
    worths = {"a": 0.7, "ab": 0.67, "ac": 0.67, "abc": 0.8}
    assert ABLATIONS["full"].run(Landscape(worths), [0, 1, 2], 3) == [0]


def test_only_features_that_lightgbm_splits_on_are_tried(patients):
    features, labels = patients()
    selector = ToleranceSelector().fit(features.with_columns(constant=1.0), labels)
    assert set(selector.candidates_[:2]) == {0, 1}
    assert features.width not in selector.candidates_


def test_the_fast_search_picks_what_refitting_picks(patients):
    features, labels = patients()
    values = features.select("age", "crp", "children", "noise").to_numpy()
    fast, slow = (
        ToleranceSelector(judge, repeats=1).fit(values, labels).support_.tolist()
        for judge in (NaiveBayes(var_smoothing=0), GaussianNB(var_smoothing=0))
    )
    assert fast == slow


@pytest.mark.parametrize(
    ("prefer", "kept"), [((), ["age", "smoker"]), (["birth_year"], ["birth_year", "smoker"])]
)
def test_of_two_correlated_features_the_preferred_or_the_better_stays(prefer, kept, patients):
    features, labels = patients(1000)
    features = features.select(
        (2026 - pl.col("age") + 7 * pl.col("noise")).alias("birth_year"), "age", "smoker"
    )
    assert CorrelationPruner(prefer=prefer).fit_transform(features, labels).columns == kept


def test_a_correlation_is_over_the_records_that_have_both():
    random = np.random.default_rng(0)
    values = random.normal(size=(80, 3)) + random.normal(size=(80, 1)) + 1e6
    values[:40, 0], values[30:, 1] = np.nan, np.nan
    r = correlations(values)
    assert r[0, 1] == 0
    assert r[0, 2] == pytest.approx(np.corrcoef(values[40:, 0], values[40:, 2])[0, 1])
