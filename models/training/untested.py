"""What a model needs to speak for everyone, when those who were tested are unlike the rest.

All of it assumes that testing depended on recorded values. Then the tested show how risk follows
from those values, and the untested count as cases by their risks. Weighting the tested instead
would leave the low tier's share of the cases to a handful of heavy results.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import polars as pl
from polars import selectors

from riskward.models.data.encoding import is_category
from riskward.models.data.folds import splits
from riskward.models.data.sample import Floats, Indices, Sample, effective_weights
from riskward.models.metrics.logistic import fit_logistic
from riskward.models.scorecard.additive import Additive, Curve
from riskward.types.scorecard import Bounds

SMALLEST_DIFFERENCE = 0.1
"""In standard deviations. Groups that differ by less count as balanced."""
Z_FOR_DIFFERENCE = 3.5
MIN_RECORDS = 10
MAX_LEVELS = 10
MAX_COMPARED = 20_000
TREND_VARIANCE = 4.0
"""What the trends are expected to add to the logit's variance, all together."""
SLOPE_VARIANCE = 0.25
"""The prior variance of the model's own weight beside the trends, around a half."""


def find_differences(tested: pl.DataFrame, untested: pl.DataFrame) -> dict[str, str]:
    """Return the features in which the untested differ beyond chance, most first, and how."""
    tested = tested.gather_every(1 + len(tested) // MAX_COMPARED)
    is_untested = np.arange(len(tested) + len(untested)) >= len(tested)
    found, both = [], pl.concat([tested, untested])
    for column in both.with_columns(selectors.numeric().rank()):
        for ways, values in _aspects(column):
            if size := _difference(values, is_untested):
                found.append((-abs(size), column.name, ways[size > 0]))
                break
    return {name: way for _, name, way in sorted(found)}


def _aspects(column: pl.Series) -> Iterator[tuple[tuple[str, str], Floats]]:
    """Yield each thing to compare, plainest first, with its words for less and for more.

    A number comes as its ranks.
    """
    if is_category(column):
        counts = column.alias("level").drop_nulls().value_counts()
        for level in counts.sort("count", "level", descending=True)["level"][:MAX_LEVELS]:
            yield ("mix", "mix"), (column == level).cast(pl.Float64).to_numpy()
    else:
        ranks = column.cast(pl.Float64).to_numpy()
        yield ("lower", "higher"), ranks
        yield ("narrower", "wider"), np.abs(ranks - (column.count() + 1) / 2)
    yield ("filled", "missing"), column.is_null().cast(pl.Float64).to_numpy()


def _difference(values: Floats, is_untested: np.ndarray) -> float:
    """Return the standardised difference, or 0 if it is small or could be chance."""
    filled = ~np.isnan(values)
    tested, untested = values[filled & ~is_untested], values[filled & is_untested]
    if min(len(tested), len(untested)) < MIN_RECORDS or not (spread := values[filled].std()):
        return 0.0
    size = float((untested.mean() - tested.mean()) / spread)
    error = (1 / len(tested) + 1 / len(untested)) ** 0.5
    return size if abs(size) >= max(SMALLEST_DIFFERENCE, Z_FOR_DIFFERENCE * error) else 0.0


def extend_trends(
    model: Additive, held_out: Floats, folds: Indices, sample: Sample, bounds: Mapping[int, Bounds]
) -> tuple[Additive, Floats]:
    """Add a straight trend to each number's term, and return the model and its held-out logits.

    A fitted term goes level where the tested thin out, which is where most of the untested are,
    and so overstates their risk. The trends run on to `bounds`, which are everyone's.
    """
    curves = {
        column: term
        for column, term in model.terms.items()
        if isinstance(term, Curve) and column in bounds and np.ptp(term.coefficients[:, 0]) > 0
    }
    design = np.zeros((len(sample), len(curves) + 2))
    design[:, 0], design[:, 1] = 1, held_out
    scales = {}
    for place, (column, term) in enumerate(curves.items(), 2):
        values = sample.values[:, column].clip(*bounds[column])
        # Clipped values span about five standard deviations.
        scales[column] = (bounds[column].upper - bounds[column].lower) / 5 or 1
        design[:, place] = np.nan_to_num(values - term.centre) / scales[column]
    weights = effective_weights(sample.weights, sample.labels)
    logits = np.zeros(len(sample))
    for train, test in splits(folds):
        logits[test] = design[test] @ _ridge(design[train], sample.labels[train], weights[train])
    intercept, slope, *trends = _ridge(design, sample.labels, weights).tolist()
    model = model.scaled(slope).shifted(intercept)
    terms = dict(model.terms)
    for (column, curve), trend in zip(curves.items(), trends, strict=True):
        scaled = curve.scaled(slope)
        tilted = scaled.coefficients + np.array([0, trend / scales[column], 0])
        terms[column] = replace(scaled, coefficients=tilted).within(bounds[column])
    return replace(model, terms=terms), logits


def _ridge(design: Floats, labels: np.ndarray, weights: Floats) -> Floats:
    """Fit a logistic regression on an intercept, the model's logit and the trends."""
    count = design.shape[1] - 2
    precision = np.array([1e-4, 1 / SLOPE_VARIANCE, *[count / TREND_VARIANCE] * count])
    prior = np.array([0, 0.5, *[0] * count])
    return fit_logistic(design.T, labels, weights, prior, np.diag(precision))[0]
