import numpy as np
import polars as pl
import pytest
from pydantic import ValidationError

from riskward.config.model import TierSettings
from riskward.errors import SettingsError
from riskward.models.scorecard.scoring import score
from riskward.models.training.tiers import choose_cuts
from riskward.types.scorecard import Cuts, Scorecard
from riskward.types.terms.category import CategoryTerm
from riskward.types.terms.number import NumberTerm, Piece

RISKS = np.array([0.02, 0.04, 0.1, 0.2, 0.4])
PEOPLE = np.array([100.0, 100, 100, 50, 60])
POSITIVES = np.array([2.0, 4, 10, 10, 24])


def cuts(records_a_day=None, **settings):
    """For five groups, each one weighted positive record and one weighted negative one."""
    weights = np.r_[POSITIVES, PEOPLE - POSITIVES]
    labels = np.arange(10) < 5
    return choose_cuts(np.tile(RISKS, 2), labels, weights, TierSettings(**settings), records_a_day)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (0.04, 0.2)),
        ({"policy": "fixed", "medium": 0.05, "high": 0.5}, (0.05, 0.5)),
        ({"policy": "youden"}, (0.04, 0.2)),
        ({"policy": "sensitivity", "sensitivity": 0.48}, (0.04, 0.4)),
        ({"policy": "sensitivity", "sensitivity": 0.8}, (0.04, 0.1)),
        ({"policy": "sensitivity", "sensitivity": 1}, (0.02, 0.02)),
        ({"policy": "capacity", "tests_a_day": 20, "records_a_day": 41}, (0.04, 0.2)),
        ({"policy": "capacity", "tests_a_day": 21, "checkups_a_day": 41}, (0.04, 0.1)),
        ({"policy": "capacity", "tests_a_day": 99, "records_a_day": 41}, (0.02, 0.02)),
    ],
)
def test_each_policy_cuts_where_it_says(settings, expected):
    assert cuts(**settings) == pytest.approx(expected)


def test_the_textbook_cuts_and_the_prevalence_are_ceilings():
    risks, weights = np.linspace(0.5, 0.9, 100), np.ones(100)
    assert choose_cuts(risks, np.arange(100) < 70, weights, TierSettings()) == (0.3, 0.6)
    assert choose_cuts(risks, np.arange(100) < 20, weights, TierSettings()).medium == pytest.approx(
        0.2
    )


def test_a_target_sensitivity_holds_on_fresh_records(clinic, trained):
    frame, y, _ = clinic(4000)
    model = trained(frame, y, tiers=TierSettings(policy="sensitivity", sensitivity=0.9))
    fresh, _, truth = clinic(20000, seed=1)
    high = (score(model.scorecard, model.cuts, fresh)["tier"] == "high").to_numpy()
    assert truth[high].sum() / truth.sum() == pytest.approx(0.9, abs=0.025)


def test_policies_without_their_numbers_are_refused():
    with pytest.raises(ValidationError, match="tests_a_day = 40"):
        TierSettings(policy="capacity")
    with pytest.raises(ValidationError, match="above high"):
        TierSettings(policy="fixed", medium=0.7)
    with pytest.raises(SettingsError, match="checkups_a_day"):
        cuts(policy="capacity", tests_a_day=40)


def test_a_record_with_little_of_the_evidence_is_never_low():
    pieces = (Piece(-np.inf, 0, 0.1, 0), Piece(20, 1, 0, 0.01))
    lab = NumberTerm("*", pieces, missing=0.5, typical=10, importance=0.7)
    sex = CategoryTerm("^s$", {"f": 0.0, "m": 0.25}, missing=0.125, typical="f", importance=0.3)
    frame = pl.DataFrame({"^s$": ["f", "m", "x", "f"], "*": [10, 20, 0, None]})
    scored = score(Scorecard(-3, (lab, sex)), Cuts(0.1, 0.3), frame)
    assert scored.select("logit", "coverage", "tier").rows() == [
        (-3, 1, "low"),
        (-0.75, 1, "high"),
        (-3.875, 0.7, "low"),
        (-2.5, 0.3, "medium"),
    ]
