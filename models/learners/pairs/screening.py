"""The evidence for every pair at once, from two matrix products."""

from collections.abc import Sequence

import numpy as np

from riskward.models.data.sample import Floats
from riskward.models.learners.linear.likelihood import BLOCK
from riskward.models.learners.pairs.shapes import Shapes, log_evidence
from riskward.models.scorecard.grid import Places

LEADING = 4
"""How many of each feature's shapes are looked at."""
SIZES = (0.003, 0.03, 0.3)
"""The prior variances that the evidence is averaged over."""
ANY_PAIR = 20
"""The Bayes factor that it takes to believe in any pair at all."""
LOWEST_BAR = 0.5

Pair = tuple[int, int]


def screen(
    features: Sequence[Shapes], places: Places, slopes: Floats, noise: Floats
) -> tuple[dict[Pair, float], dict[Pair, float]]:
    """Return each pair's log Bayes factor, from each record's residual and its variance.

    There is a cautious figure and a hopeful one. They differ where two features are correlated.
    """
    tables = [np.zeros((LEADING, each.bins.size), np.float32) for each in features]
    variances = np.zeros((len(features), LEADING))
    for table, row, each in zip(tables, variances, features, strict=True):
        table[: len(each.values)] = each.values[:LEADING]
        row[: len(each.values)] = each.variances[:LEADING]
    sums = np.zeros((2, variances.size, variances.size))
    for start in range(0, len(slopes), BLOCK):
        rows = slice(start, start + BLOCK)
        parts = zip(tables, features, strict=True)
        design = np.vstack([table.take(places[each.bins][rows], axis=1) for table, each in parts])
        sums[0] += design * slopes[rows].astype(np.float32) @ design.T
        design *= design
        design *= np.sqrt(noise[rows], dtype=np.float32)
        sums[1] += design @ design.T
    first, second = np.triu_indices(len(features), 1)
    by_shape, known = sums.reshape(2, *variances.shape, *variances.shape)[
        :, first, :, second
    ].swapaxes(0, 1)
    relative = variances[first, :, None] * variances[second, None, :]
    leading = np.array(
        [t[0].take(places[f.bins][:BLOCK]) for t, f in zip(tables, features, strict=True)]
    )
    products = leading @ leading.T + 1e-9
    shared = (products**2 / np.outer(*2 * [products.diagonal()]))[first, second, None, None]
    # For normal values, this much of a product's variance is not that of either alone.
    unshared = np.maximum((1 - shared) ** 2 / (1 + shared), 0.02)
    pairs = list(zip(first.tolist(), second.tolist(), strict=True))

    def evidence(information: Floats) -> dict[Pair, float]:
        each = [log_evidence(by_shape, information, s * relative).sum(axis=(1, 2)) for s in SIZES]
        mean = np.logaddexp.reduce(each) - np.log(len(SIZES))
        return dict(zip(pairs, mean.tolist(), strict=True))

    return evidence(known), evidence(known * unshared)


def bar_for(evidence: Floats, kept: int) -> float:
    """Return the log Bayes factor from which one of these pairs is likelier real than not.

    That depends on what share of all pairs is real, which is judged from the evidence for them
    all and from how many are kept already. So many pairs looked at raise the bar, and many found
    lower it.
    """
    shares = np.geomspace(1 / (len(evidence) + kept + 1), 0.5, 6)[:, None]
    mixed = np.logaddexp(np.log1p(-shares), np.log(shares) + evidence).sum(axis=1)
    by_share = mixed + kept * np.log(shares[:, 0])
    if not kept and np.logaddexp.reduce(by_share) < np.log(ANY_PAIR * len(shares)):
        return np.inf
    return max(float(np.log(1 / shares[by_share.argmax(), 0] - 1)), LOWEST_BAR)
