"""Noticing a column whose values fall into two groups, as if they came in two units."""

from typing import NamedTuple

import numpy as np

from riskward.warehouse.columns.missing_codes import Floats

MIN_GAP = 1.8
"""The lowest value above the gap is at least this many times the highest below it."""
MIN_RATIO = 5
MIN_VALUES, MIN_SHARE = 5, 0.03
"""Each group has so many distinct values, and this share of them all. Fewer are a long tail."""


class Gap(NamedTuple):
    """A stretch with no value, between two groups."""

    below: float
    above: float
    ratio: float
    """The upper group's median, divided by the lower one's."""


def find_gap(values: Floats) -> Gap | None:
    """Return the widest gap between two sizeable groups of positive values, if it is wide."""
    distinct = np.unique(values[values > 0])
    least = max(MIN_VALUES, int(MIN_SHARE * len(distinct)))
    steps = (distinct[1:] / distinct[:-1])[least - 1 : len(distinct) - least]
    if len(distinct) < 2 * least or steps.max() < MIN_GAP:
        return None
    lower, upper = np.split(distinct, [least + int(steps.argmax())])
    ratio = float(np.median(upper) / np.median(lower))
    return Gap(float(lower[-1]), float(upper[0]), ratio) if ratio >= MIN_RATIO else None
