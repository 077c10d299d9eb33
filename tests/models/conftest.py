from typing import get_args

import numpy as np
import polars as pl
import pytest

from riskward.config.model import MethodName, ModelSettings, TierSettings
from riskward.models.training.train import train
from riskward.types.model import TrainingSet


@pytest.fixture(params=get_args(MethodName))
def method(request):
    return request.param


@pytest.fixture(scope="session")
def clinic():
    """Draws records with a skewed lab, a U-shaped one, a flag, a category, gaps and noise."""

    def draw(count, seed=0):
        random = np.random.default_rng(seed)
        age, crp, sodium, noise = random.normal(size=(4, count))
        smoker = random.random(count) < 0.3
        branch = random.choice(["east", "north", "west"], count, p=[0.2, 0.5, 0.3])
        logits = age + 0.8 * crp + 0.4 * sodium**2 + 0.7 * smoker + (branch == "east") - 2.8
        risks = 1 / (1 + np.exp(-logits))
        frame = pl.DataFrame(
            {
                "age": 50 + 12 * age,
                "crp": np.where(random.random(count) < 0.2, np.nan, np.exp(crp)),
                "sodium": (140 + 3 * sodium).round(),
                "smoker": smoker.astype(float),
                "branch": np.where(random.random(count) < 0.05, None, branch).tolist(),
                "noise": noise,
            }
        )
        return frame.fill_nan(None), (random.random(count) < risks).astype(np.int8), risks

    return draw


@pytest.fixture(scope="session")
def trained():
    """Trains as a night does, from loose arguments."""

    def fit(frame, labels, persons=None, weights=None, bounds=None, tiers=None, **settings):
        records = TrainingSet(
            frame,
            np.asarray(labels, dtype=np.int8),
            np.arange(len(labels)) if persons is None else persons,
            np.ones(len(labels)) if weights is None else weights,
            bounds or {},
        )
        return train(records, ModelSettings(**settings), tiers or TierSettings())

    return fit
