"""Small counts of people stay out of reports, and so does whatever would give them away."""

from collections.abc import Iterable
from itertools import combinations

SMALLEST_SHOWN = 10
"""A count from 1 to 9 may point at a person. Zero points at nobody."""


def is_small(count: float) -> bool:
    return 0 < count < SMALLEST_SHOWN


def gives_away(counts: Iterable[float]) -> bool:
    """Whether any of these counts is small, or lies a small count away from another."""
    return any(is_small(abs(a - b)) for a, b in combinations([0, *counts], 2))
