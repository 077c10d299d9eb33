import json

import numpy as np
import polars as pl
import pytest

from riskward.models.data.encoding import encode_sample


@pytest.fixture(scope="session")
def patients():
    """Simulated records with gaps, a category, a skewed lab and a count, and their results."""

    def draw(records=240, seed=0):
        random = np.random.default_rng(seed)
        age, hgb, crp, noise = random.normal(size=(4, records))
        smoker = random.choice(["never", "past", "now"], records, p=[0.6, 0.25, 0.15])
        logits = 1.2 * age - 0.9 * hgb + 0.5 * crp + (smoker == "now") - 1.8
        labels = random.random(records) < 1 / (1 + np.exp(-logits))
        gaps = random.random((2, records)) < 0.1
        features = pl.DataFrame(
            {
                "age": (50 + 12 * age).round(),
                "hgb": pl.Series(np.where(gaps[0], np.nan, 140 + 15 * hgb), nan_to_null=True),
                "crp": np.exp(crp),
                "smoker": pl.Series(smoker).set(pl.Series(gaps[1]), None),
                "children": random.poisson(1.5, records).astype(float),
                "noise": noise,
            }
        )
        return features, labels

    return draw


@pytest.fixture(scope="session")
def as_sample():
    def encode(features, labels):
        return encode_sample(features, labels, np.arange(len(labels)))[0]

    return encode


@pytest.fixture
def study(site, command):
    """Run the command on a frame or a file, and give its JSON, or its message if it refuses."""

    def run(content, *options, status=0):
        defaults = {"--outcome": "infected", "--methods": "naive-bayes", "--jobs": 1}
        if not {"--split", "--test-share", "--test-from"} & {*options}:
            defaults["--repeats"] = 1
        usual = [word for pair in defaults.items() if pair[0] not in options for word in pair]
        arguments = [site.file(content), *usual, *options, "--format", "json"]
        output = command("study", *arguments, status=status)
        return output if status else json.loads(output)

    return run
