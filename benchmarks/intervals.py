"""How often a study's 95% intervals hold the truth, on simulated tables where it is known.

python benchmarks/intervals.py [--tables 200]

The truth is what the method's fitted model achieves on 20,000 fresh records: the model of all
the table's records for cross-validation, and that of its training records for a holdout.
"""

import argparse
from dataclasses import replace

import numpy as np

from riskward.config.study import StudyOptions
from riskward.models.calibration import risk_of
from riskward.models.sample import Sample
from riskward.models.study.metrics import measure
from riskward.models.study.recipes import Recipe
from riskward.models.study.results import compare
from riskward.models.study.testing import run_trial
from riskward.models.study.trials import auc_in, plan_trials

FEATURES, FRESH = 10, 20_000
METRICS = ("auc", "log_loss", "sensitivity", "ppv", "calibration_slope", "observed_expected")
CASES = {
    "5 folds by 3, 100 records of noise": (StudyOptions(), 100, 0.0),
    "5 folds by 3, 100 records": (StudyOptions(), 100, 0.6),
    "5 folds by 3, 500 records": (StudyOptions(), 500, 0.6),
    "3 folds by 1, 500 records": (StudyOptions(folds=3, repeats=1), 500, 0.6),
    "Holdout, 500 records": (StudyOptions(split="holdout"), 500, 0.6),
}
"""The design, the records, and the log odds ratio of each of the four features that matter."""


def draw(records: int, effect: float, seed: int) -> Sample:
    random = np.random.default_rng(seed)
    values = random.normal(size=(records, FEATURES))
    labels = random.random(records) < risk_of(effect * values[:, :4].sum(axis=1) - 1)
    return Sample(values, np.zeros(FEATURES, int), labels, np.ones(records), np.arange(records))


def held(options: StudyOptions, records: int, effect: float, seed: int) -> list[bool]:
    """For each metric, whether one study's interval held the truth."""
    recipe = Recipe.named("naive-bayes")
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
    return [
        result.metrics[name].lower <= truth[name] <= result.metrics[name].upper for name in METRICS
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    count = parser.parse_args().tables
    print(f"| Design | {' | '.join(METRICS)} |\n|{' --- |' * (len(METRICS) + 1)}")
    for name, case in CASES.items():
        shares = np.mean([held(*case, seed) for seed in range(count)], axis=0)
        print(f"| {name} | {' | '.join(f'{share:.0%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
