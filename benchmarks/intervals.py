"""How often a study's 95% intervals hold the truth, on simulated tables where it is known.

python benchmarks/intervals.py [--tables 200]

The truth is what the method's fitted model achieves on 20,000 fresh records: the model of all
the table's records for cross-validation, and that of its training records for a holdout.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np

from riskward.config.study import StudyOptions
from riskward.models.data.sample import Sample
from riskward.models.metrics.logistic import expit
from riskward.models.study.metrics import measure
from riskward.models.study.recipes import Recipe
from riskward.models.study.results import compare
from riskward.models.study.testing import run_trial
from riskward.models.study.trials import auc_in, plan_trials

FEATURES, FRESH = 10, 20_000
METRICS = (
    "auc",
    "log_loss",
    "sensitivity",
    "specificity",
    "ppv",
    "calibration_slope",
    "observed_expected",
)
BAYES = partial(StudyOptions, methods=("naive-bayes",))
CASES = {
    "5 folds by 3, 100 records of noise": (BAYES(), 100, 0.0),
    "5 folds by 3, 100 records": (BAYES(), 100, 0.6),
    "5 folds by 3, 500 records": (BAYES(), 500, 0.6),
    "3 folds by 1, 500 records": (BAYES(folds=3, repeats=1), 500, 0.6),
    "5 folds by 3, 4,000 records": (BAYES(repeats=3), 4000, 0.6),
    "5 folds by 1, 4,000 records": (BAYES(repeats=1), 4000, 0.6),
    "Holdout, 500 records": (BAYES(split="holdout"), 500, 0.6),
    "fpusab-svm, 5 folds by 3, 500 records, strong features": (
        StudyOptions(methods=("fpusab-svm",)),
        500,
        3.0,
    ),
}
"""The design, the records, and the log odds ratio of each of the four features that matter."""


def draw(records: int, effect: float, seed: int) -> Sample:
    """Simulate a table."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(records, FEATURES))
    labels = random.random(records) < expit(effect * values[:, :4].sum(axis=1) - 1)
    return Sample(values, np.zeros(FEATURES, int), labels, np.ones(records), np.arange(records))


def held(options: StudyOptions, records: int, effect: float, seed: int) -> list[tuple[bool, float]]:
    """Return, for each metric, whether one study's interval held the truth, and its width."""
    recipe = Recipe.named(options.methods[0])
    names = tuple(map(str, range(FEATURES)))
    world = draw(records + FRESH, effect, seed)
    sample = world.rows(np.arange(records))
    trials = plan_trials(sample, None, options)
    tests = [run_trial(sample, names, trial, recipe, options) for trial in trials]
    [result] = compare([(recipe.name, tests)], trials, sample, names)
    train = np.arange(records) if options.split == "cv" else trials[0].train
    use = replace(
        trials[0], train=train, test=records + np.arange(FRESH), blocks=np.zeros(FRESH, int)
    )
    used = run_trial(world, names, use, recipe, options)
    truth = measure(world.labels[use.test], used.logits, used.flagged)
    truth["auc"] = auc_in(use, world.labels, used.logits).value
    found = {name: result.metrics[name] for name in METRICS}
    return [(e.lower <= truth[name] <= e.upper, e.upper - e.lower) for name, e in found.items()]


def main() -> None:
    """Print each interval's coverage and mean width."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    count = parser.parse_args().tables
    print(f"| Design | {' | '.join(METRICS)} |\n|{' --- |' * (len(METRICS) + 1)}")
    for name, case in CASES.items():
        means = np.nanmean([held(*case, seed) for seed in range(count)], axis=0)
        cells = (f"{share:.0%} ({width:.2f})" for share, width in means)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
