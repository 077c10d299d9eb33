"""Which of many candidates add to the features that a model has anyway, by forward score tests.

One small logistic regression stands in for the model. Each candidate is then tested on what that
leaves unexplained (Rao's score test), which needs no further fit.
"""

from collections.abc import Sequence

import numpy as np

from riskward.models.data.sample import Flags, Floats, Indices, Sample
from riskward.models.metrics.logistic import expit, fit_logistic
from riskward.models.selection.screening import strongest_first

MAX_ADDED = 8
FALSE_ENTRY = 0.01
"""The chance that any candidate enters when none holds anything."""
MIN_GAIN = 0.001
"""The share of the deviance that a candidate must explain, however many records prove it."""
MIN_VALUES = 10
"""In each class."""
MAX_BASE, MAX_LEVELS = 60, 8
"""The stand-in has only the strongest features, and only a category's commonest levels."""
SHAPES = 3
"""A number enters as a slope, a bend at its median, and a constant for being missing."""
RIDGE = 1.0


def choose_additions(sample: Sample, candidates: Floats, families: Sequence[str]) -> list[int]:
    """Return the columns of `candidates` that help, best first. Weights are not needed to tell.

    Candidates of one family say the same thing in different ways. Once one of them has entered,
    the others are no longer one guess among many, and need less evidence.
    """
    labels, filled = sample.labels, ~np.isnan(candidates)
    counts = np.minimum(filled[labels].sum(axis=0), filled[~labels].sum(axis=0))
    usable = np.flatnonzero(counts >= MIN_VALUES)
    if not len(usable):
        return []
    # From here on this is least squares, each record scaled by the root of its variance.
    base = _design(sample)
    risks = _risks(base, labels)
    roots = np.sqrt(risks * (1 - risks)).astype(np.float32)
    residuals = ((labels - risks) / roots).astype(np.float32)
    shapes = np.vstack([_shapes(candidates[:, column]) for column in usable]) * roots
    _take_out(base * roots, shapes, residuals)

    prevalence = labels.mean()
    deviance = -2 * np.log(np.where(labels, prevalence, 1 - prevalence)).sum()
    family = np.array(families)[usable]
    needed = np.full(len(usable), _critical(FALSE_ENTRY / len(usable)))
    person = np.unique(sample.persons, return_inverse=True)[1]
    blocks, chosen = shapes.reshape(len(usable), SHAPES, -1), list[int]()
    while len(chosen) < MAX_ADDED:
        gains = _chi_squares(blocks @ residuals, blocks @ blocks.transpose(0, 2, 1))
        gains[chosen] = 0
        ranked = np.argsort(-gains.round(1), kind="stable")
        strong = (at for at in ranked if gains[at] >= max(needed[at], MIN_GAIN * deviance))
        proven = (at for at in strong if _by_person(blocks[at], residuals, person) >= needed[at])
        if (best := next(proven, None)) is None:
            break
        chosen.append(int(best))
        needed[family == family[best]] = _critical(FALSE_ENTRY)
        _take_out(blocks[best].copy(), shapes, residuals)
    return [int(usable[at]) for at in chosen]


def _critical(chance: float) -> float:
    """Return what a chi-square of three degrees of freedom exceeds so seldom, to within 0.3."""
    return float(-2 * np.log(chance) + np.log(-2 * np.log(chance)))


def _design(sample: Sample) -> Floats:
    """Return a row for the intercept, and for each shape or level of each feature."""
    columns = strongest_first(sample)[:MAX_BASE] if sample.width > MAX_BASE else range(sample.width)
    rows = [np.ones(len(sample), np.float32)]
    for column in columns:
        values = sample.values[:, column]
        if sample.levels[column]:
            counts = np.bincount(values[~np.isnan(values)].astype(np.intp))
            rows += [values == level for level in np.argsort(-counts, kind="stable")[:MAX_LEVELS]]
        else:
            rows += [shape for shape in _shapes(values) if shape.any()]
    return np.array(rows, np.float32)


def _shapes(values: Floats) -> Floats:
    shapes, missing = np.zeros((SHAPES, len(values)), np.float32), np.isnan(values)
    if not missing.all():
        known = values[~missing]
        some = np.sort(known[:: 1 + len(known) // 2000])
        lower, middle, upper = (some[round(q * (len(some) - 1))] for q in (0.005, 0.5, 0.995))
        # Clipped values span about five standard deviations.
        shapes[0, ~missing] = (known.clip(lower, upper) - middle) / ((upper - lower) / 5 or 1)
    shapes[1], shapes[2] = np.abs(shapes[0]), missing
    return shapes


def _risks(design: Floats, labels: Flags) -> Floats:
    count = len(design)

    # Single precision halves the time, and a loose fit is close enough to test from.
    point, _ = fit_logistic(
        design,
        labels.astype(np.float32),
        np.ones(len(labels), np.float32),
        np.zeros(count, np.float32),
        RIDGE * np.eye(count, dtype=np.float32),
        tolerance=1.0,
    )
    return expit(point @ design).clip(1e-3, 1 - 1e-3)


def _take_out(known: Floats, shapes: Floats, residuals: Floats) -> None:
    """Subtract from the shapes and the residuals, in place, what the known rows explain."""
    gram = (known @ known.T).astype(np.float64) + RIDGE * np.eye(len(known))
    for rows in (shapes, residuals):
        rows -= np.linalg.solve(gram, known @ rows.T).T.astype(np.float32) @ known


def _chi_squares(scores: Floats, variances: Floats) -> Floats:
    steps = np.linalg.solve(variances + RIDGE * np.eye(SHAPES), scores[..., None])
    chi_squares: Floats = (scores * steps[..., 0]).sum(axis=-1)
    return chi_squares


def _by_person(block: Floats, residuals: Floats, person: Indices) -> float:
    """Return the statistic with its variance taken over people, whose visits err together."""
    scores = np.array([np.bincount(person, shape * residuals) for shape in block])
    return float(_chi_squares(scores.sum(axis=1), scores @ scores.T))
