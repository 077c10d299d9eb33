"""Which records train and which test: folds, a holdout, the past and what follows, or centres."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskward.config.model import MIN_PER_CLASS
from riskward.config.study import SET_BY_NAME, StudyOptions
from riskward.errors import InputError
from riskward.models.data.folds import assign_folds, fewest_people, splits
from riskward.models.data.sample import Flags, Floats, Indices, Sample, count_distinct
from riskward.models.metrics.auc import auc_influences
from riskward.models.study.intervals import Replicates
from riskward.models.study.recipes import correlation_limit
from riskward.types.study import Design

BLOCKS = 20
"""A single test set is cut into this many groups of people, whose scatter gives the intervals."""
MIN_A_SIDE = 3
"""People with each result, to train on and to test on, in a single split."""
MAX_CENTRES = 50
"""To hold out, each at the cost of a fit."""
MANY_RECORDS = 2000
"""From here on one repeat draws a report's series steadily enough."""
REPEATS, MANY_PEOPLE = 3, 1000
"""With so many people of each result, other folds would hardly move a figure: one repeat serves."""


class Days(NamedTuple):
    """A date for each record's checkup and one for its result, for a temporal split."""

    checkups: NDArray[np.datetime64]
    results: NDArray[np.datetime64]


@dataclass(frozen=True)
class Trial:
    """A division of the records for one fit and its test."""

    train: Indices
    test: Indices
    repeat: int
    blocks: Indices
    """For each test record, its fold, or its group of people within a single split."""
    overlap: float
    """Test over training records in a cross-validation, and otherwise 0."""


def plan_trials(
    sample: Sample, days: Days | None, options: StudyOptions, centres: Indices | None = None
) -> list[Trial]:
    """Return the trials that every method goes through."""
    fewest = fewest_people(sample.labels, sample.persons)
    if fewest < MIN_PER_CLASS:
        raise InputError(
            f"A study needs {MIN_PER_CLASS} people with each result, and has {_tally(sample)}. "
            "Check --outcome, or add records."
        )
    seed = options.model.seed
    if options.split == "cv":
        repeats = options.repeats or (REPEATS if fewest < MANY_PEOPLE else 1)
        return _folds(sample, options.folds, repeats, seed)
    if centres is not None:
        return _by_centre(sample, centres)
    if days is None:
        unknown = tested = _holdout(sample, options.test_share, seed)
    else:
        first = np.datetime64(_first_test_day(days, options))
        tested = days.checkups >= first
        unknown = tested | (days.results >= first)
    train, test = np.flatnonzero(~unknown), np.flatnonzero(tested)
    for rows, side in ((train, "train"), (test, "test")):
        if fewest_people(sample.labels[rows], sample.persons[rows]) < MIN_A_SIDE:
            raise InputError(
                f"This split leaves {_tally(sample.rows(rows))} to {side} on, and needs "
                f"{MIN_A_SIDE} of each. Change --test-share or --test-from, or use --split cv."
            )
    return [
        Trial(train, test, 0, assign_folds(sample.labels[test], sample.persons[test], BLOCKS), 0)
    ]


def design_of(trials: list[Trial], days: Days | None, options: StudyOptions) -> Design:
    """Return what a reader needs to know to repeat the trials."""
    first = [trial for trial in trials if not trial.repeat]
    tested = sum(len(trial.test) for trial in first)
    return Design(
        split=options.split,
        folds=len(first),
        repeats=trials[-1].repeat + 1,
        series_repeats=trials[-1].repeat + 1 if tested < MANY_RECORDS else 1,
        tested=tested,
        test_from=None if days is None else _first_test_day(days, options),
        threshold=options.threshold,
        settings={
            **options.model.model_dump(exclude={*SET_BY_NAME}),
            "max_correlation": correlation_limit(options.model),
            "scale": options.scale,
        },
        late=0 if days is None else len(days.checkups) - len(first[0].train) - tested,
        prevalence=options.prevalence,
    )


def _first_test_day(days: Days, options: StudyOptions) -> date:
    """Return the day that was given, or the one nearest to the share. No day is divided."""
    if options.test_from:
        return options.test_from
    distinct, counts = np.unique(days.checkups, return_counts=True)
    if len(distinct) < 2:
        raise InputError("All records have one date, so none follows another. Use --split cv.")
    from_then_on = counts[::-1].cumsum()[::-1] / counts.sum()
    first: date = distinct[1 + np.abs(from_then_on[1:] - options.test_share).argmin()].item()
    return first


def _folds(sample: Sample, count: int, repeats: int, seed: int) -> list[Trial]:
    trials = [
        Trial(train, test, repeat, np.full(len(test), fold), 1 / (count - 1))
        for repeat in range(repeats)
        for fold, (train, test) in enumerate(
            splits(assign_folds(sample.labels, sample.persons, count, seed * repeats + repeat))
        )
    ]
    if any(len(np.unique(sample.labels[trial.test])) < 2 for trial in trials):
        raise InputError(
            f"{_tally(sample)} are too few to put both results in each of {count} folds. "
            "Lower --folds."
        )
    return trials


def _by_centre(sample: Sample, centres: Indices) -> list[Trial]:
    """Hold out each centre that is large enough. Its people's visits elsewhere do not train."""
    parts = []
    for centre in np.unique(centres):
        test = np.flatnonzero(centres == centre)
        train = np.flatnonzero(~np.isin(sample.persons, sample.persons[test]))
        people = (fewest_people(sample.labels[own], sample.persons[own]) for own in (train, test))
        if min(people) >= MIN_A_SIDE:
            parts.append((train, test))
    if not 2 <= len(parts) <= MAX_CENTRES:
        raise InputError(
            f"A split by centre needs 2 to {MAX_CENTRES} centres that each have {MIN_A_SIDE} "
            f"people with each result, and leave as many to train on. These records have "
            f"{len(parts)}. Give --branch another column, or use --split cv."
        )
    return [
        Trial(train, test, 0, np.full(len(test), fold), 1 / (len(parts) - 1))
        for fold, (train, test) in enumerate(parts)
    ]


def _holdout(sample: Sample, share: float, seed: int) -> Flags:
    """Line people up by their results, and take that share of them at even steps."""
    place = assign_folds(sample.labels, sample.persons, len(sample), seed)
    taken: Flags = np.floor((place + 1) * share + 0.5) > np.floor(place * share + 0.5)
    return taken


def _tally(sample: Sample) -> str:
    positive, negative = (count_distinct(sample.persons[sample.labels == side]) for side in (1, 0))
    return f"{positive:,} positive and {negative:,} negative people"


def auc_in(trial: Trial, labels: Flags, logits: Floats) -> Replicates:
    """Return the AUC of the trial's test records, with each block's value after DeLong."""
    area, influences = auc_influences(logits, labels[trial.test], np.ones(len(logits)))
    sums = np.bincount(trial.blocks - trial.blocks.min(), influences)
    return Replicates(area, area + len(sums) * sums, trial.overlap)
