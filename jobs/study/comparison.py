"""The heart of a study: every method through the same trials, on every core."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from riskward.config.study import StudyOptions
from riskward.errors import InputError, RefusedError
from riskward.models.data.equal_rows import group_copies
from riskward.models.data.sample import Sample
from riskward.models.learners.boosting import library
from riskward.models.study.cautions import cautions, often_missing
from riskward.models.study.enrolment import enrol
from riskward.models.study.factors import describe
from riskward.models.study.recipes import Recipe, recipes_of
from riskward.models.study.series import SERIES, run_series, summarise
from riskward.models.study.testing import check_can_run, run_trial
from riskward.models.study.trials import Trial, design_of, plan_trials
from riskward.types.study import Cohort, Study


def compare_methods(cohort: Cohort, options: StudyOptions, *, with_series: bool = False) -> Study:
    """Compare the methods. `with_series` adds what only the page shows, which takes longer."""
    asked = recipes_of(options)
    enrolled = enrol(cohort, options)
    sample, names = group_copies(enrolled.sample), enrolled.encoding.names
    # Too few records make every feature unusable, and are then the cause to name.
    trials = plan_trials(sample, enrolled.days, options) if cohort.features.width else []
    if not sample.width:
        reasons = {**dict.fromkeys(cohort.leaks, "a leak"), **enrolled.left_out}
        listed = "".join(f"\n  {name}: {reason}" for name, reason in reasons.items())
        raise InputError(
            f'No column is left to predict "{cohort.outcome}" from. Add columns that vary, '
            f"--ignore fewer, or --keep one that only looks like a leak.{listed}"
        )
    skipped = _cannot_run(asked, sample, trials) | (_cannot_draw() if with_series else {})
    recipes = [recipe for recipe in asked if recipe.name not in skipped]
    drawn = [name for name in SERIES if with_series and name not in skipped]
    design = design_of(trials, enrolled.days, options)
    few = [trial for trial in trials if trial.repeat < design.series_repeats]
    done = _in_parallel(
        options.jobs,
        *(delayed(run_trial)(sample, names, t, r, options) for r, t in product(recipes, trials)),
        delayed(describe)(sample, enrolled.encoding, options.model),
        *(delayed(run_series)(sample, t, name, options.model) for name, t in product(drawn, few)),
    )
    # scikit-learn loads here, while the other processes are already fitting.
    from riskward.models.study.metrics import most_trials
    from riskward.models.study.results import compare

    runs = ((recipe.name, list(islice(done, len(trials)))) for recipe in recipes)
    with threadpool_limits(1):  # Spinning threads slow these many tiny fits on a busy machine.
        methods = compare(runs, trials, sample, names)
    factors, *steps = done
    worth, rest = most_trials(methods[0].confusion)["auc"], iter(steps)
    return Study(
        cohort=cohort,
        records=len(sample),
        positives=int(sample.labels.sum()),
        people=len(np.unique(enrolled.sample.persons)),
        design=design,
        methods=methods,
        skipped=skipped,
        warnings=cautions(enrolled.sample, names, methods, cohort.leaks)
        + often_missing(sample, names, recipes, options),
        factors=factors,
        left_out=enrolled.left_out,
        series={name: summarise(list(islice(rest, len(few))), worth) for name in drawn},
    )


def _in_parallel(jobs: int | None, *tasks: Any) -> Iterator[Any]:
    """Run the tasks and yield their results in order. Records travel by pipe, never by disk."""
    with parallel_config("loky", inner_max_num_threads=1, max_nbytes=None):
        results = Parallel(jobs or cpu_count(), return_as="generator")(tasks)
    # No estimate of the time left: one method's fit can cost a hundred times another's.
    layout = "Fitting {bar} {n}/{total} {elapsed}"
    return iter(tqdm(results, total=len(tasks), leave=False, bar_format=layout, disable=None))


def _cannot_run(asked: dict[Recipe, bool], sample: Sample, trials: list[Trial]) -> dict[str, str]:
    """Return the reason for each method that cannot run, or refuse if it was asked for by name."""
    records = max(len(trial.train) for trial in trials)
    rarer = max(int(np.bincount(sample.labels[trial.train]).min()) for trial in trials)
    skipped = {}
    for recipe, by_name in asked.items():
        try:
            check_can_run(recipe, records, rarer)
        except RefusedError as refusal:
            if by_name:
                raise
            skipped[recipe.name] = str(refusal)
    return skipped


def _cannot_draw() -> dict[str, str]:
    try:
        library()
    except RefusedError as refusal:
        return {"ablation": str(refusal)}
    return {}
