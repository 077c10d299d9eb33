"""What a paper needs beyond the comparison. It fits none of the study's methods again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from riskward.config.model import TierSettings
from riskward.config.study import StudyOptions
from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Floats, Indices, Sample
from riskward.models.metrics import cases_found
from riskward.models.metrics.logistic import expit
from riskward.models.preprocessing.clipping import clip, learn_bounds
from riskward.models.study.characteristics import (
    MAX_CORRELATED,
    characteristics,
    correlation_matrix,
)
from riskward.models.study.enrolment import Enrolment
from riskward.models.study.groups import groups_by
from riskward.models.study.odds_ratios import odds_ratios
from riskward.models.study.prevalence import weights_for
from riskward.models.study.testing import TrialResult
from riskward.models.study.trials import Trial
from riskward.models.training.tiers import choose_cuts
from riskward.types.figures import Baseline, Estimate
from riskward.types.publication import Characteristic, Publication
from riskward.types.shapes import Shape, shape_of
from riskward.types.study import Study

MAX_SHAPES = 12


def prepare_publication(
    study: Study,
    enrolled: Enrolment,
    table1: list[Characteristic],
    trials: Sequence[Trial],
    tests: Mapping[str, Sequence[TrialResult]],
    options: StudyOptions,
) -> Publication:
    """Describe the records, and the leader's risks in the first repeat."""
    sample, encoding, cohort = enrolled.sample, enrolled.encoding, study.cohort
    clipped = replace(sample, values=clip(sample.values, learn_bounds(sample, options.model)))
    ranked = [encoding.names.index(factor.name) for factor in study.factors]
    numbers = [column for column in ranked if not sample.levels[column]][:MAX_CORRELATED]
    names = [encoding.names[column] for column in numbers]
    matrix = correlation_matrix(clipped.columns(numbers).values).tolist()

    first = [at for at, trial in enumerate(trials) if not trial.repeat]
    tested = np.concatenate([trials[at].test for at in first])
    risks = expit(np.concatenate([tests[study.leader.name][at].logits for at in first]))
    unseen, places = sample.columns([]).rows(tested), enrolled.rows[tested]
    labels, persons = unseen.labels, unseen.persons
    weights = weights_for(options.prevalence, labels)
    return Publication(
        characteristics=table1,
        sides=_sides(sample, encoding, trials[0]) if len(trials) == 1 else [],
        odds_ratios=odds_ratios(clipped, encoding, ranked),
        correlations={
            name: dict(zip(names, row, strict=True))
            for name, row in zip(names, matrix, strict=True)
        },
        shapes=_shapes(study, encoding.decode(clipped.values)),
        subgroups=[
            group
            for levels in cohort.subgroups
            for group in groups_by(levels[places], labels, risks, persons, options.prevalence)
        ],
        baselines=list(_baselines(study, replace(unseen, weights=weights), risks, places)),
        predictions=_predictions(study, enrolled, trials, tests),
    )


def _sides(sample: Sample, encoding: Encoding, trial: Trial) -> list[Characteristic]:
    both = np.concatenate([trial.train, trial.test])
    return characteristics(sample.rows(both), encoding, np.arange(len(both)) >= len(trial.train))


def _shapes(study: Study, clipped: pl.DataFrame) -> list[Shape]:
    scorecard = study.final.model.scorecard if study.final and study.final.model else None
    shapes = (shape_of(term, clipped) for term in scorecard.terms[:MAX_SHAPES]) if scorecard else ()
    return list(filter(None, shapes))


def _baselines(study: Study, unseen: Sample, risks: Floats, places: Indices) -> Iterator[Baseline]:
    """Compare testing the high tier with as many tests by each rule, and by chance."""
    labels, weights = unseen.labels, unseen.weights
    chosen = risks >= choose_cuts(risks, labels, weights, TierSettings()).high
    people = np.unique(unseen.persons, return_inverse=True)[1]
    rules = [(rule.name, rule.kind, rule.scores.to_numpy()[places]) for rule in study.cohort.rules]
    for name, kind, scores in [*rules, ("chance", "chance", np.zeros(len(places)))]:
        tests, found, other, *ends = cases_found.compare(
            labels.astype(float), chosen.astype(float), scores, weights, people
        )
        gap, missing = Estimate(found - other, *map(float, ends)), float(np.isnan(scores).mean())
        yield Baseline(name, kind, tests, found, other, gap, missing)  # type: ignore[arg-type]


def _predictions(
    study: Study,
    enrolled: Enrolment,
    trials: Sequence[Trial],
    tests: Mapping[str, Sequence[TrialResult]],
) -> pl.LazyFrame:
    cohort, labels, stated = study.cohort, enrolled.sample.labels, study.design.prevalence
    # Every repeat tests the same records, so one set of weights serves all.
    tested = np.concatenate([trial.test for trial in trials if not trial.repeat])
    weights = np.zeros(len(labels))
    weights[tested] = weights_for(stated, labels[tested])
    extras = [pl.Series("weight", weights)] if stated else []
    if study.design.split == "centre" and cohort.centres is not None:
        extras.append(cohort.centres[enrolled.rows].alias("centre"))
    extras += [column[enrolled.rows] for column in cohort.origins]
    names = enrolled.rows if cohort.record_ids is None else cohort.record_ids[enrolled.rows]
    records = pl.DataFrame({"record_id": names, "label": labels.astype(np.int8)}).hstack(extras)
    parts = []
    for at, trial in enumerate(trials):
        own = records[trial.test].lazy()
        for name, results in tests.items():
            parts.append(
                own.select(
                    "record_id",
                    method=pl.lit(name),
                    repeat=trial.repeat + 1,
                    fold=at % study.design.folds + 1,
                    label="label",
                    risk=pl.Series(expit(results[at].logits), dtype=pl.Float64),
                    logit=pl.Series(results[at].logits, dtype=pl.Float64),
                    flagged=pl.Series(results[at].flagged).cast(pl.Int8),
                    **{column.name: column.name for column in extras},
                ).sort("record_id")
            )
    return pl.concat(parts)
