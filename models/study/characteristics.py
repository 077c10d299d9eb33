"""A paper's Table 1, and the correlations between the numbers."""

from collections.abc import Sequence
from math import nan

import numpy as np

from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Flags, Floats, Sample
from riskward.models.preprocessing.pruning import MIN_PAIRS, correlations
from riskward.types.publication import OTHER, Characteristic, Summary

MAX_LEVELS = 20
MAX_CORRELATED = 200
MIN_EXPECTED = 5
"""With fewer records expected in a cell, the chi-squared test is not to be trusted."""


def characteristics(sample: Sample, encoding: Encoding, is_second: Flags) -> list[Characteristic]:
    """Describe each feature in all the records and in two parts, and compare the parts."""
    from scipy import stats

    found = []
    for column, name in enumerate(encoding.names):
        values, levels = as_levels(sample, encoding, column, MAX_LEVELS)
        parts = values[~is_second], values[is_second]
        overall, first, second = (_summary(each, levels) for each in (values, *parts))
        known = [part[~np.isnan(part)] for part in parts]
        difference = p_value = nan
        if min(map(len, known)) > 1 and np.ptp(np.concatenate(known)):
            if levels:
                counts = np.array([[*first.levels.values()], [*second.levels.values()]])
                counts = counts[:, counts.any(axis=0)]
                test = stats.chi2_contingency(counts, correction=False)
                is_sparse = counts.size == 4 and test.expected_freq.min() < MIN_EXPECTED
                p_value = (stats.fisher_exact(counts) if is_sparse else test).pvalue
                difference = _difference_of_shares(counts)
            else:
                p_value = stats.mannwhitneyu(*known, method="asymptotic").pvalue
                spread = np.sqrt(np.mean([part.var(ddof=1) for part in known]))
                difference = abs(known[1].mean() - known[0].mean()) / spread if spread else nan
        found.append(Characteristic(name, overall, first, second, difference, float(p_value)))
    return found


def as_levels(
    sample: Sample, encoding: Encoding, column: int, most: int
) -> tuple[Floats, Sequence[str]]:
    """Return a column as places among its levels, or as it is, with no levels, if it is measured.

    A number with two values has those as its levels. Beyond `most`, the rarest levels are pooled.
    """
    values = sample.values[:, column]
    filled = ~np.isnan(values)
    known = values[filled]
    if not len(known) or not (
        column in encoding.categories or np.isin(known, (known.min(), known.max())).all()
    ):
        return values, ()
    distinct, places, counts = np.unique(known, return_inverse=True, return_counts=True)
    words = encoding.categories.get(column)
    names = [words[int(value)] if words else f"{value:g}" for value in distinct]
    if len(names) > most:
        common = np.sort(np.argsort(-counts, kind="stable")[: most - 1])
        places = np.where(np.isin(places, common), common.searchsorted(places), most - 1)
        names = [*(names[at] for at in common), OTHER]
    coded = np.full(len(values), nan)
    coded[filled] = places
    return coded, names


def _summary(values: Floats, levels: Sequence[str]) -> Summary:
    known = values[~np.isnan(values)]
    counts = np.bincount(known.astype(np.intp), minlength=len(levels)).tolist() if levels else []
    summary = Summary(len(values), len(values) - len(known), dict(zip(levels, counts, strict=True)))
    if levels or not len(known):
        return summary
    return summary._replace(
        mean=float(known.mean()),
        sd=float(known.std(ddof=min(len(known) - 1, 1))),
        quartiles=np.quantile(known, (0.25, 0.5, 0.75)).tolist(),
    )


def _difference_of_shares(counts: Floats) -> float:
    """Return the Mahalanobis distance between two parts' shares. For two levels it is the usual."""
    shares = (counts / counts.sum(axis=1, keepdims=True))[:, 1:]
    covariance = np.mean([np.diag(part) - np.outer(part, part) for part in shares], axis=0)
    if np.linalg.matrix_rank(covariance) < len(covariance):
        return nan  # The parts share no level.
    gap = shares[1] - shares[0]
    return float(np.sqrt(gap @ np.linalg.solve(covariance, gap)))


def correlation_matrix(values: Floats) -> Floats:
    """Return Pearson's r for each pair of columns, or NaN if too few records have both."""
    filled = 1.0 * ~np.isnan(values)
    return np.where(filled.T @ filled >= MIN_PAIRS, correlations(values), nan)
