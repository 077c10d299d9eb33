"""Correlation pruning. Naive Bayes counts a repeated measurement twice, and grows too sure."""

from collections.abc import Sequence

import numpy as np

from riskward.config.settings import did_you_mean
from riskward.config.vocabulary import normalise_name
from riskward.errors import SettingsError
from riskward.models.data.sample import Floats, Sample
from riskward.models.metrics.auc import univariate_aucs

MIN_PAIRS = 10
"""Two features that fewer records share are not compared: a few points often line up."""


def check_preferred(features: Sequence[str], prefer: Sequence[str]) -> None:
    """Refuse a name that is no feature's."""
    for name in prefer:
        if not preferred_columns(features, [name]):
            raise SettingsError(
                f'prefer: "{name}" is not a feature. {did_you_mean(name, features)}'
            )


def preferred_columns(names: Sequence[str], prefer: Sequence[str]) -> list[int]:
    """Return the positions of the preferred features that are present, in any letter case."""
    folded = [normalise_name(name) for name in names]
    return [folded.index(normalise_name(name)) for name in prefer if normalise_name(name) in folded]


def uncorrelated(sample: Sample, limit: float = 0.8, preferred: Sequence[int] = ()) -> list[int]:
    """Return the columns that remain when one of each two numbers with |r| over `limit` goes.

    The preferred ones are kept first, in the order given. After them, the one that tells more
    records apart wins, wherever its column stands. Categories all stay.
    """
    worth = (univariate_aucs(sample) - 0.5) * (~np.isnan(sample.values)).mean(axis=0)
    order = dict.fromkeys([*preferred, *np.argsort(-worth.round(12), kind="stable").tolist()])
    alike = np.abs(correlations(np.where(sample.levels, np.nan, sample.values))) > limit
    kept: list[int] = []
    for column in order:
        if not alike[column, kept].any():
            kept.append(column)
    return sorted(kept)


def correlations(values: Floats) -> Floats:
    """Return Pearson's r of each two columns over the records that have both; 0 if unknown."""
    known = np.isfinite(values)
    filled = 1.0 * known
    pairs = filled.T @ filled
    counts = pairs.diagonal().clip(1)
    standard = np.where(known, values, 0.0)
    standard -= filled * (standard.sum(axis=0) / counts)
    spreads = np.sqrt((standard**2).sum(axis=0) / counts)
    standard /= np.where(spreads, spreads, 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = standard.T @ filled / pairs
        variances = (standard**2).T @ filled / pairs - means**2
        r = (standard.T @ standard / pairs - means * means.T) / np.sqrt(variances * variances.T)
    measured = (pairs >= MIN_PAIRS) & (np.minimum(variances, variances.T) > 1e-12)
    return np.where(measured, r.clip(-1, 1), 0)
