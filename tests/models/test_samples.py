"""A large table is learned from through samples, which must stand for all of it."""

import numpy as np
import pytest

from riskward.config.model import ModelSettings, TierSettings
from riskward.models.scorecard.scoring import predict
from riskward.models.training import crossfit
from riskward.models.training.train import train
from riskward.types.model import TrainingSet, Untested


def test_folds_that_learn_from_a_sample_give_the_same_risks(method, clinic, trained, monkeypatch):
    frame, y, _ = clinic(6000)
    whole = trained(frame, y, method=method)
    monkeypatch.setattr(crossfit, "FOLD_RECORDS", 1200)
    thinned = trained(frame, y, method=method)
    assert not np.array_equal(thinned.held_out_risks, whole.held_out_risks)
    assert thinned.validation.log_loss == pytest.approx(whole.validation.log_loss, abs=0.005)
    assert abs(predict(thinned, frame)["risk"] - predict(whole, frame)["risk"]).mean() < 0.01


@pytest.mark.parametrize(("years_older", "differing"), [(0, {}), (6, {"age": "higher"})])
def test_the_untested_are_compared_with_the_true_mix_of_classes(clinic, years_older, differing):
    frame, y, _ = clinic(12000)
    is_drawn = (y == 1) | (np.arange(len(y)) % 4 == 0)
    frame, y = frame.filter(is_drawn), y[is_drawn]
    others = clinic(2000, seed=1)[0]
    others = others.with_columns(age=others["age"] + years_older)
    untested = Untested(others, np.zeros(len(others), dtype=np.int64), 1.0)
    records = TrainingSet(frame, y, np.arange(len(y)), np.where(y, 1.0, 4.0), {}, untested=untested)
    model = train(records, ModelSettings(method="logistic"), TierSettings())
    assert model.untested_differ == differing
