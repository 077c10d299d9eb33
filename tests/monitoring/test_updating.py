"""The gate on arrays: a small first model, then results mostly from its high tier."""

from types import SimpleNamespace

import numpy as np
import pytest

from riskward.models.metrics.logistic import expit
from riskward.models.training.recalibration import Prior
from riskward.models.updating.choice import is_worth_a_fit
from riskward.models.updating.gate import Comparison, case_for_refit, fit_correction
from riskward.models.updating.regime import find_regime
from riskward.types.monitoring import Results


def served(seed, months, *, offset=0.0, slope=1.0, partial=False):
    """2,000 checkups a month. After the first month, `partial` tests 5% of the lower tiers."""
    random, days = np.random.default_rng(seed), np.arange(2000 * months) * 30 // 2000
    logits = random.normal(-2.3, 0.9, len(days))
    truth = expit(offset - 2.3 + slope * (logits + 2.3))
    sampled = partial & (days >= 30) & (logits < -1.55)
    tested = ~sampled | (random.random(len(days)) < 0.05)
    columns = days, logits, 1.0 * (random.random(len(days)) < truth), np.where(sampled, 20.0, 1.0)
    return Results(*(column[tested] for column in columns)), logits, truth


def model(records):
    return SimpleNamespace(records=records, shift_onset=None, shift_results=0)


def test_a_small_models_own_error_is_no_shift():
    results = served(0, 10, offset=0.2)[0]
    assert find_regime(results, model(2000), None).onset is None
    assert find_regime(results, model(100_000), None).onset is not None


@pytest.mark.parametrize("slope", [0.7, 1.0, 1.3])
def test_an_intercept_from_mostly_the_high_tier_is_right_for_everyone(slope):
    ratios = []
    for seed in range(20):
        results, logits, truth = served(seed, 6, offset=0.2, slope=slope, partial=True)
        line = fit_correction(results, Prior(offset_sd=0.5))
        ratios.append(expit(line(logits)).mean() / truth.mean())
    assert np.mean(ratios) == pytest.approx(1, abs=0.03)
    assert np.std(ratios) < 0.06


@pytest.mark.parametrize(("partial", "case"), [(False, "refit"), (True, None)])
def test_heavily_weighted_results_do_not_pass_for_more_data(partial, case):
    results = served(0, 6, partial=partial)[0]
    assert len(results) > 2 * 2000
    assert case_for_refit(Comparison(1000, 0.03, 1.5), results, model(2000)) == case


@pytest.mark.parametrize(
    ("months", "new", "odds", "last_shift", "is_fitted"),
    [
        (9, 1, 1, None, True),
        (20, 3000, 1, None, False),
        (20, 4000, 1, None, True),
        (20, 1, 2, None, True),
        (20, 300, 1, 18 * 30, False),
        (20, 400, 1, 18 * 30, True),
    ],
)
def test_a_large_site_fits_a_challenger_on_growth_or_a_shift(
    months, new, odds, last_shift, is_fitted
):
    history = SimpleNamespace(results=served(0, months, offset=np.log(odds))[0])
    serving = SimpleNamespace(records=20_000, shift_onset=last_shift, shift_results=0)
    assert is_worth_a_fit(history, serving, None, new) == is_fitted
