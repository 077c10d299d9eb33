"""Sequential selection: add the best feature, or drop the worst, one at a time."""

import numpy as np

from riskward.config.methods import Direction
from riskward.config.model import ModelSettings
from riskward.models.data.folds import assign_folds, fewest_people, splits
from riskward.models.data.sample import Floats, Sample
from riskward.models.selection.criteria import Criterion, Mahalanobis, bayes_criterion

FOLDS = 5
SMALL_GAIN = 0.001
"""Left to choose the number, selection takes the fewest features within this AUC of the best."""
PATIENCE = 3
"""Forward selection then gives up after this many features that together gain less."""


def select_by_settings(sample: Sample, direction: Direction, settings: ModelSettings) -> list[int]:
    """Return the columns that the night's selection keeps."""
    criterion: Criterion
    if settings.criterion == "mahalanobis":
        criterion = Mahalanobis(sample)
    else:
        count = min(FOLDS, fewest_people(sample.labels, sample.persons))
        folds = assign_folds(sample.labels, sample.persons, count, settings.seed)
        criterion = bayes_criterion(settings)(sample, splits(folds))
    return select(criterion, sample.width, direction, settings.n_features)


def select(criterion: Criterion, width: int, direction: Direction, count: int | None) -> list[int]:
    """Return the chosen columns, the most needed first. Without a count, as many as help."""
    if not width:
        return []
    alone = criterion.neighbours(np.zeros(width, dtype=bool), list(range(width)))
    chosen = []
    if direction != "backward":
        chosen += _forward(criterion, alone, count)
    if direction != "forward":
        chosen += _backward(criterion, alone, count)
    return list(dict.fromkeys(chosen))


def _forward(criterion: Criterion, alone: Floats, count: int | None) -> list[int]:
    # Of candidates that tie, the one that is best alone wins, wherever its column stands.
    rest = np.argsort(-alone, kind="stable").tolist()
    order, scores = [rest.pop(0)], [alone.max()]
    chosen = np.zeros(len(alone), dtype=bool)
    while rest and (len(order) < count if count else len(order) - _enough(scores) < PATIENCE):
        chosen[order] = True
        tried = criterion.neighbours(chosen, rest)
        order.append(rest.pop(_best(tried)))
        scores.append(tried.max())
    return order[: count or _enough(scores)]


def _backward(criterion: Criterion, alone: Floats, count: int | None) -> list[int]:
    rest = np.argsort(alone, kind="stable").tolist()
    chosen = np.ones(len(alone), dtype=bool)
    chosen[rest[0]] = False
    dropped, scores = [], [criterion.neighbours(chosen, rest[:1])[0]]
    chosen[rest[0]] = True
    while len(rest) > (count or 1):
        tried = criterion.neighbours(chosen, rest)
        dropped.append(rest.pop(_best(tried)))
        chosen[dropped[-1]] = False
        scores.append(tried.max())
    order: list[int] = (dropped + rest)[::-1]
    return order[: count or _enough(scores[::-1])]


def _best(scores: Floats) -> int:
    """Return the position of the first score that is the best but for rounding."""
    return int(np.argmax(scores >= scores.max() - 1e-12))


def _enough(scores: list[float]) -> int:
    """Return the fewest features that come near the best, given the scores of 1, 2, ... of them."""
    return int(np.argmax(np.array(scores) >= max(scores) - SMALL_GAIN)) + 1
