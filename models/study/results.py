"""From a method's trials to its figures, their intervals and its curves."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf, isfinite

import numpy as np

from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.metrics.logistic import expit
from riskward.models.study import curves, metrics
from riskward.models.study.intervals import Replicates, pseudo_values
from riskward.models.study.testing import TrialResult
from riskward.models.study.trials import Trial, auc_in
from riskward.types.figures import Estimate
from riskward.types.study import Confusion, Curves, MethodResult

Runs = Sequence[tuple[Trial, TrialResult]]


def compare(
    methods: Iterable[tuple[str, list[TrialResult]]],
    trials: Sequence[Trial],
    sample: Sample,
    features: Sequence[str],
    prevalence: float | None = None,
) -> list[MethodResult]:
    """Evaluate each method as its trials come in, and compare the rest with the first."""
    results, areas = [], []
    for name, tests in methods:
        runs = list(zip(trials, tests, strict=True))
        # By fold, since two fits' risks need not rank each other's records.
        areas.append(
            Replicates.mean([auc_in(trial, sample.labels, test.logits) for trial, test in runs])
        )
        gain = (areas[-1] - areas[0]).estimate(-1, 1) if len(areas) > 1 else None
        results.append(_evaluate(name, sample, features, runs, areas[-1], gain, prevalence))
    for ahead, behind in pairwise(sorted(range(len(results)), key=lambda at: results[at].standing)):
        lead = (areas[ahead] - areas[behind]).estimate(-1, 1)
        results[ahead] = replace(results[ahead], auc_lead=lead)
    return results


def _evaluate(
    name: str,
    sample: Sample,
    features: Sequence[str],
    runs: Runs,
    area: Replicates,
    gain: Estimate | None,
    prevalence: float | None,
) -> MethodResult:
    labels = sample.labels
    repeats = [
        [run for run in runs if run[0].repeat == repeat] for repeat in range(runs[-1][0].repeat + 1)
    ]
    results, logits, flagged = _pooled(labels, runs)
    counts = Confusion(*(count / len(repeats) for count in metrics.confusion(results, flagged)))
    measured = [_jackknifed(labels, repeat, prevalence) for repeat in repeats]
    unseen = _prevalence_variances(sample, repeats[0], prevalence)
    for metric, variance in _threshold_variances(labels, repeats[0], runs, prevalence).items():
        unseen[metric] += variance
    replicates = {"auc": area} | {
        metric: replace(Replicates.mean([each[metric] for each in measured]), unseen=unseen[metric])
        for metric in measured[0]
    }
    trials = metrics.most_trials(counts)
    kept = [tested.kept for _, tested in runs if tested.kept is not None]
    risks, cuts = expit(logits), curves.thresholds(prevalence or float(results.mean()))
    return MethodResult(
        name=name,
        metrics={
            metric: values.share(trials[metric])
            if metric in trials
            else values.estimate(least=0 if metric in metrics.NEVER_NEGATIVE else -inf)
            for metric, values in replicates.items()
        },
        auc_gain=gain,
        threshold=float(np.mean([tested.threshold for _, tested in runs])),
        confusion=counts,
        selected=dict(zip(features, np.mean(kept, axis=0).tolist(), strict=True)) if kept else {},
        curves=Curves(
            curves.mean_roc([(labels[trial.test], tested.logits) for trial, tested in runs]),
            curves.calibration(results, risks, prevalence, len(repeats)),
            curves.net_benefits(results, risks, cuts, prevalence),
            curves.smoothed_calibration(results, logits, prevalence, len(repeats)),
        ),
    )


def _pooled(labels: Flags, runs: Runs) -> tuple[Flags, Floats, Flags]:
    return (
        np.concatenate([labels[trial.test] for trial, _ in runs]),
        np.concatenate([tested.logits for _, tested in runs]),
        np.concatenate([tested.flagged for _, tested in runs]),
    )


def _jackknifed(labels: Flags, repeat: Runs, prevalence: float | None) -> dict[str, Replicates]:
    """Return each metric over the repeat's test records, with a value for each block of them."""
    results, logits, flagged = _pooled(labels, repeat)
    # Sorted once, so that each measurement finds them in order.
    order = np.argsort(-logits)
    results, logits, flagged = results[order], logits[order], flagged[order]
    blocks = np.concatenate([trial.blocks for trial, _ in repeat])[order]
    without = [
        metrics.measure(results[rest], logits[rest], flagged[rest], prevalence)
        for rest in np.unique(blocks)[:, None] != blocks
    ]
    return {
        metric: Replicates(
            whole,
            pseudo_values(whole, np.array([rest[metric] for rest in without])),
            repeat[0][0].overlap,
        )
        for metric, whole in metrics.measure(results, logits, flagged, prevalence).items()
    }


def _prevalence_variances(sample: Sample, repeat: Runs, stated: float | None) -> dict[str, float]:
    """Return each metric's variance through the prevalence alone, which stratifying hides.

    Its slope in the log odds is found by counting one class twice, and then the other. A stated
    prevalence is taken as known, and adds nothing.
    """
    labels, logits, flagged = _pooled(sample.labels, repeat)
    persons = np.concatenate([sample.persons[trial.test] for trial, _ in repeat])
    classes = (labels, ~labels)
    doubled = (np.repeat(np.arange(len(labels)), 1 + members) for members in classes)
    more, fewer = (
        metrics.measure(labels[rows], logits[rows], flagged[rows], stated) for rows in doubled
    )
    variance = sum(1 / len(np.unique(persons[members])) for members in classes)
    return {name: ((more[name] - fewer[name]) / np.log(4)) ** 2 * variance for name in more}


def _threshold_variances(
    labels: Flags, repeat: Runs, runs: Runs, prevalence: float | None
) -> dict[str, float]:
    """Return what each rate varies by as Youden's point wanders from fit to fit.

    The mean over the fits evens this out, but the one model that gets used has one threshold.
    A threshold is carried over as the share that it flags. As a risk it means nothing to another
    fit: a vote has only a few risks, and one fit's highest may lie above all of another's.
    """
    results, logits, _ = _pooled(labels, repeat)
    places = (np.argsort(-logits, kind="stable").argsort() + 0.5) / len(logits)
    flags = (places < tested.flagged_share for _, tested in runs)
    each = [metrics.rates(metrics.confusion(results, flagged), prevalence) for flagged in flags]
    known = {name: [rates[name] for rates in each if isfinite(rates[name])] for name in each[0]}
    return {name: float(np.var(values)) for name, values in known.items() if values}
