"""The heart of a study: every method through the same trials, on every core."""

from dataclasses import replace
from itertools import islice, product
from typing import Any

import numpy as np
from joblib import delayed
from threadpoolctl import threadpool_limits

from riskward.config.study import StudyOptions
from riskward.errors import InputError, RefusedError
from riskward.jobs.study.workers import in_parallel
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.sample import Sample
from riskward.models.study.cautions import cautions, often_missing
from riskward.models.study.characteristics import characteristics
from riskward.models.study.enrolment import Enrolment, enrol
from riskward.models.study.factors import by_importance, describe
from riskward.models.study.final import fit_final
from riskward.models.study.metrics import most_trials
from riskward.models.study.publication import prepare_publication
from riskward.models.study.recipes import Recipe, recipes_of
from riskward.models.study.results import compare
from riskward.models.study.series import (
    Step,
    ablations_of,
    component_model,
    run_ablation,
    summarise,
)
from riskward.models.study.testing import TrialResult, check_can_run, run_trial
from riskward.models.study.trials import Trial, auc_in, design_of, plan_trials
from riskward.types.study import Cohort, Study


def compare_methods(cohort: Cohort, options: StudyOptions, *, in_full: bool = False) -> Study:
    """Compare the methods. `in_full` adds what only the page and `--out` hold."""
    asked = recipes_of(options)
    enrolled = enrol(cohort, options)
    sample, names = group_copies(enrolled.sample), enrolled.encoding.names
    # Too few records make every feature unusable, and are then the cause to name.
    days, centres = enrolled.days, enrolled.centres
    trials = plan_trials(sample, days, options, centres) if cohort.features.width else []
    _check_features(cohort, enrolled)
    skipped = _cannot_run(asked, sample, trials)
    recipes = [recipe for recipe in asked if recipe.name not in skipped]
    design = design_of(trials, days, options)
    few = [trial for trial in trials if in_full and trial.repeat < design.series_repeats]
    rotated = next((recipe for recipe in recipes if recipe.selector), recipes[0])
    searched = next((recipe for recipe in recipes if few and recipe.selector == "tolerance"), None)
    ablations = ablations_of(searched) if searched else {}
    unasked = [recipe for recipe in ablations.values() if recipe not in recipes]

    def trial_of(recipe: Recipe, trial: Trial) -> Any:
        series = ["bags", "components"] if recipe == rotated else ["bags"]
        is_drawn = in_full and trial.repeat < design.series_repeats
        return delayed(run_trial)(sample, names, trial, recipe, options, series * is_drawn)

    def final_of(recipe: Recipe) -> Any:
        # A method with a limit of size may fit a training fold, and yet not all the records.
        records = sample.rows(trials[0].train) if _refusal(recipe, [sample]) else sample
        return delayed(fit_final)(records, enrolled.encoding, recipe, options)

    tasks = (
        *(trial_of(recipe, trial) for recipe, trial in product(recipes, trials)),
        *map(final_of, recipes),
        *(delayed(run_ablation)(sample, names, t, r, options) for r, t in product(unasked, few)),
    )
    tests: dict[str, list[TrialResult]] = {}
    # Spinning threads slow these many tiny fits on a busy machine.
    with in_parallel(options.jobs, *tasks) as done, threadpool_limits(1):
        runs = ((r.name, tests.setdefault(r.name, [*islice(done, len(trials))])) for r in recipes)
        methods = compare(runs, trials, sample, names, options.prevalence)
        # The records are described while the last fits leave a core idle.
        factors = describe(sample, enrolled.encoding, options.model)
        table1 = characteristics(sample, enrolled.encoding, sample.labels) if in_full else []
        methods = [replace(method, model=next(done)) for method in methods]
        scores = {recipe: list(islice(done, len(few))) for recipe in unasked}
    scores |= {r: [(test.logits, test.features) for test in tests[r.name]] for r in recipes}
    steps = _series_of(tests, len(few))
    if ablations:
        steps["ablation"] = [
            [
                Step(name, auc_in(trial, sample.labels, logits), features)
                for name, recipe in ablations.items()
                for logits, features in [scores[recipe][at]]
            ]
            for at, trial in enumerate(few)
        ]
    worth = most_trials(methods[0].confusion)["auc"]
    study = Study(
        cohort=cohort,
        records=len(sample),
        positives=int(sample.labels.sum()),
        people=len(np.unique(enrolled.sample.persons)),
        design=design,
        methods=methods,
        skipped=skipped,
        warnings=cautions(enrolled.sample, names, methods, cohort.leaks)
        + often_missing(sample, names, recipes, options),
        factors=by_importance(factors, min(methods, key=lambda method: method.standing)),
        left_out=enrolled.left_out,
        series={name: found for name, own in steps.items() if (found := summarise(own, worth))},
        series_methods={"components": rotated.name, "on_components": component_model(rotated)}
        | ({"ablation": searched.name} if searched else {}),
    )
    if not in_full:
        return study
    with threadpool_limits(1):
        publication = prepare_publication(study, enrolled, table1, trials, tests, options)
    return replace(study, publication=publication)


def _series_of(tests: dict[str, list[TrialResult]], drawn: int) -> dict[str, list[list[Step]]]:
    """Gather each series from the first trials of the method that it describes."""
    return {
        name: [list(test.series[name]) for test in own[:drawn]]
        for own in tests.values()
        for name in own[0].series
    }


def _check_features(cohort: Cohort, enrolled: Enrolment) -> None:
    if not enrolled.sample.width:
        reasons = {**dict.fromkeys(cohort.leaks, "a leak"), **enrolled.left_out}
        listed = "".join(f"\n  {name}: {reason}" for name, reason in reasons.items())
        raise InputError(
            f'No column is left to predict "{cohort.outcome}" from. Add columns that vary, '
            f"--ignore fewer, or --keep one that only looks like a leak.{listed}"
        )


def _cannot_run(asked: dict[Recipe, bool], sample: Sample, trials: list[Trial]) -> dict[str, str]:
    """Return the reason for each method that cannot run, or refuse if it was asked for by name."""
    folds = [sample.columns([]).rows(trial.train) for trial in trials]
    skipped = {}
    for recipe, by_name in asked.items():
        if refusal := _refusal(recipe, folds):
            if by_name:
                raise refusal
            skipped[recipe.name] = str(refusal)
    return skipped


def _refusal(recipe: Recipe, samples: list[Sample]) -> RefusedError | None:
    """Return why the recipe cannot be fitted on the largest of these samples, if it cannot."""
    rarer = max(int(np.bincount(sample.labels).min()) for sample in samples)
    try:
        check_can_run(recipe, max(map(len, samples)), rarer)
    except RefusedError as refusal:
        return refusal
    return None
