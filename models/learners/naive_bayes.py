"""Naive Bayes, fitted on many subsets of the same records at once: folds, or bags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from riskward.models.data.sample import Flags, Floats, Indices, Sample
from riskward.models.scorecard.additive import Additive, Curve, Lookup

BLOCK = 1024
"""Rows summed at a time, so that they stay in the processor's cache."""
MIN_SMOOTHING = 1e-12
"""Keeps the logits finite when a feature is constant within one class."""


@dataclass(frozen=True)
class BayesFits:
    """A set of naive Bayes fits. Arrays run by class, then fit, then feature."""

    totals: Floats
    centres: Floats
    """By feature, a value amid the data. Sums are taken from it, to keep their precision."""
    offsets: Floats
    """The means less the centres; NaN without values."""
    variances: Floats
    lookups: dict[int, Floats]
    """By categorical column, each fit's log-likelihood ratio for each level."""
    limit: float
    """The most that one term may add or take."""

    @classmethod
    def of(
        cls, sample: Sample, subsets: Sequence[Indices], var_smoothing: float, limit: float = np.inf
    ) -> Self:
        """Make one fit for each subset of the rows."""
        inside = np.zeros((len(subsets), len(sample)), dtype=bool)
        for fit, rows in enumerate(subsets):
            inside[fit, rows] = True
        centres = _rough_medians(sample.values)
        negative, positive = (_sums(sample, inside, label, centres) for label in (False, True))
        totals = np.stack([negative[0], positive[0]])
        sums = np.stack([negative[1], positive[1]], axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            offsets, squares = sums[1:] / sums[0]
            mean, square = sums[1:].sum(axis=1) / sums[0].sum(axis=0)
        overall = np.where(square - mean**2 > MIN_SMOOTHING * square, square - mean**2, np.nan)
        variances = (squares - offsets**2).clip(0) + max(var_smoothing, MIN_SMOOTHING) * overall
        lookups = {
            column: np.array([_level_ratios(sample, column, rows) for rows in subsets])
            for column in np.flatnonzero(sample.levels).tolist()
        }
        return cls(totals, centres, offsets, variances, lookups, limit)

    @classmethod
    def on_all(cls, sample: Sample, var_smoothing: float, limit: float = np.inf) -> Self:
        """Make a single fit, on every row."""
        return cls.of(sample, [np.arange(len(sample))], var_smoothing, limit)

    @cached_property
    def quadratics(self) -> Floats:
        """Return the Gaussians' log-likelihood ratio by power, fit and feature; 0 if unknown."""
        precisions = 1 / self.variances
        constant = (np.log(precisions) - self.offsets**2 * precisions) / 2
        log_densities = np.stack([constant, self.offsets * precisions, -precisions / 2])
        return np.nan_to_num(log_densities[:, 1] - log_densities[:, 0])

    def terms(self, fit: int, values: Floats) -> Floats:
        """Return one fit's log-likelihood ratios, by feature and then by record."""
        constant, slope, curve = self.quadratics[:, fit, :, None]
        distances = (values - self.centres).T
        terms: Floats = constant + distances * (slope + distances * curve)
        terms[np.isnan(terms)] = 0
        for column, ratios in self.lookups.items():
            terms[column] = Lookup(ratios[fit], 0)(values[:, column])
        return terms.clip(-self.limit, self.limit, out=terms)

    def mean(self, kept: Flags | None = None) -> Additive:
        """Return the mean of the fits' logits, each fit on the features that it kept."""
        kept = np.ones(self.offsets.shape[1:], dtype=bool) if kept is None else kept
        quadratics, limit = (self.quadratics * kept).mean(axis=1), self.limit
        terms: dict[int, Curve | Lookup] = {
            column: Lookup(
                (kept[:, column] @ self.lookups[column] / len(kept)).clip(-limit, limit), 0
            )
            if column in self.lookups
            else Curve.limited(quadratics[:, column], float(self.centres[column]), limit)
            for column in np.flatnonzero(kept.any(axis=0)).tolist()
        }
        return Additive(float(np.log(self.totals[1] / self.totals[0]).mean()), terms)


def _rough_medians(values: Floats) -> Floats:
    """Return each column's rough median, from a thin slice of the rows if that has a value."""
    thin = np.sort(values[:: len(values) // 100 + 1], axis=0)
    centres: Floats = thin[(~np.isnan(thin)).sum(axis=0) // 2, np.arange(values.shape[1])]
    unseen = np.isnan(centres)
    centres[unseen] = np.nan_to_num(np.fmax.reduce(values[:, unseen], axis=0))
    return centres


def _sums(sample: Sample, inside: Flags, label: bool, centres: Floats) -> tuple[Floats, Floats]:
    """Return a class's weight in each fit, and its weighted sums by power, fit and feature."""
    totals, sums = np.zeros(len(inside)), np.zeros((3, len(inside), sample.width))
    members = np.flatnonzero(sample.labels == label)
    inside = inside.take(members, axis=1)
    if inside.all():  # As the rarer class is in every bag, and then one sum serves all.
        inside = inside[:1]
    for start in range(0, len(members), BLOCK):
        rows = members[start : start + BLOCK]
        weights = inside[:, start : start + BLOCK] * sample.weights[rows]
        distances = sample.values[rows] - centres
        total = weights @ np.ones(len(rows))
        totals += total
        if (missing := np.isnan(distances)).any():
            distances[missing] = 0
            sums[0] += weights @ ~missing
        else:
            sums[0] += total[:, None]
        sums[1] += weights @ distances
        sums[2] += weights @ np.square(distances, out=distances)
    return totals, sums


def _level_ratios(sample: Sample, column: int, rows: Indices) -> Floats:
    """Return each level's log-likelihood ratio, smoothed in proportion to the classes' sizes.

    Adding one to each count would make every rare level look like evidence for the rarer class.
    """
    rows = rows[~np.isnan(sample.values[rows, column])]
    levels = sample.levels[column]
    cells = sample.values[rows, column].astype(np.intp) + levels * sample.labels[rows]
    counts = np.bincount(cells, sample.weights[rows], 2 * levels).reshape(2, levels)
    totals = counts.sum(axis=1, keepdims=True)
    if not totals.all():
        return np.zeros(levels)
    negative, positive = np.log(counts / totals + 1 / totals.min())
    ratios: Floats = positive - negative
    return ratios
