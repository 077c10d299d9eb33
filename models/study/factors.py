"""The risk factors: what each feature looks like in each class, and how much it matters."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from riskward.config.model import ModelSettings
from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.metrics.auc import delong, univariate_aucs
from riskward.models.preprocessing.clipping import clip, learn_bounds
from riskward.types.study import ClassDistribution, Factor, MethodResult

MAX_BINS = 24
MAX_QUANTILES = 40
MAX_LEVELS = 4
LONG_TAIL = 20
"""With values this many times their median, an even scale puts nearly all in one bin."""


def by_importance(factors: list[Factor], method: MethodResult) -> list[Factor]:
    """Return the factors with their importance in this method, the most important first."""
    importances = method.model.importances if method.model else {}
    own = (replace(factor, importance=importances.get(factor.name, 0.0)) for factor in factors)
    return sorted(own, key=lambda factor: (-factor.importance, -factor.auc))


def describe(sample: Sample, encoding: Encoding, settings: ModelSettings) -> list[Factor]:
    """Describe every feature, as yet without its importance. Each must have a value in each class.

    This looks at all the records. It describes them, and no figure of quality rests on it.
    """
    bounds = learn_bounds(sample, settings)
    clipped, aucs = clip(sample.values, bounds), univariate_aucs(sample)
    factors = []
    for column, name in enumerate(encoding.names):
        filled = ~np.isnan(sample.values[:, column])
        values, labels = sample.values[filled, column], sample.labels[filled]
        missing = 1 - float(filled.mean())
        factor = Factor(name, 0.0, float(aucs[column]), missing)
        if column in encoding.categories:
            factor = replace(factor, levels=_levels(values, labels, encoding.categories[column]))
        else:
            factor = _number(
                factor, values, labels, clipped[filled, column] if column in bounds else None
            )
        factors.append(factor)
    return factors


def _levels(values: Floats, labels: Flags, names: list[str]) -> dict[str, tuple[float, float]]:
    cells = values.astype(np.intp) + len(names) * labels
    counts = np.bincount(cells, minlength=2 * len(names)).reshape(2, -1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    commonest = np.argsort(-counts.sum(axis=0), kind="stable")[:MAX_LEVELS]
    return {names[at]: (float(shares[0, at]), float(shares[1, at])) for at in commonest}


def _number(factor: Factor, values: Floats, labels: Flags, clipped: Floats | None) -> Factor:
    """Add a number's distribution in each class. One with few values is not clipped or drawn."""
    negative, positive = (
        ClassDistribution(float(own.mean()), float(own.std(ddof=min(len(own) - 1, 1))))
        for own in (values[~labels], values[labels])
    )
    factor = replace(factor, spreads=(negative, positive), rises=_rises(values, labels))
    if clipped is None or not np.ptp(clipped):
        return factor
    logarithmic = bool(clipped.min() > 0 and clipped.max() > LONG_TAIL * np.median(clipped))
    binned = np.log10(clipped) if logarithmic else clipped
    edges = _edges(binned)
    negative, positive = (
        replace(
            spread,
            shares=(np.histogram(binned[own], edges)[0] / own.sum()).tolist(),
            quantiles=_quantiles(clipped[own]),
        )
        for spread, own in ((negative, ~labels), (positive, labels))
    )
    return replace(factor, spreads=(negative, positive), edges=edges, logarithmic=logarithmic)


def _rises(values: Floats, labels: Flags) -> bool | None:
    """Say whether the AUC is above 0.5, or None if it is within two standard errors of that."""
    area, error = delong(values, labels, np.ones(len(labels)))
    return area > 0.5 if abs(area - 0.5) > 2 * error + 1e-9 else None


def _edges(values: Floats) -> list[float]:
    """Return bins that each span as many of a lab's steps, lest the bars look like a comb."""
    distinct = np.unique(values)
    step = float(np.median(np.diff(distinct)))
    count = int(np.clip(np.sqrt(len(values)), 6, MAX_BINS))
    width = step * np.ceil((np.ptp(distinct) / step + 1) / count)
    edges: list[float] = np.arange(distinct[0] - step / 2, distinct[-1] + width, width).tolist()
    return edges


def _quantiles(values: Floats) -> list[tuple[float, float]]:
    count = min(len(values), MAX_QUANTILES)
    chances = (np.arange(count) + 0.5) / count
    quantiles = np.quantile(values, chances, method="hazen")
    return list(zip(ndtri(chances).tolist(), quantiles.tolist(), strict=True))
