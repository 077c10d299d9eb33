"""Small counts of people stay out of reports, and so does whatever would give them away."""

from collections.abc import Iterable, Sequence
from itertools import combinations

SMALLEST_SHOWN = 10
"""A count from 1 to 9 may point at a person. Zero points at nobody."""


class Rounded(int):
    """A count that is known only to the nearest ten."""


FEW = Rounded(SMALLEST_SHOWN // 2)
"""Stands for every small count, so that none can be told from another."""


def is_small(count: float) -> bool:
    """Return whether a count of people is too small to show."""
    return 0 < count < SMALLEST_SHOWN


def has_small_part(part: float, whole: float) -> bool:
    """Return whether the part, or the rest of the whole, is small."""
    return is_small(part) or is_small(whole - part)


def gives_away(counts: Iterable[float]) -> bool:
    """Return whether any of these counts is small, or lies a small count away from another."""
    return any(is_small(abs(a - b)) for a, b in combinations([0, *counts], 2))


def masked(count: int) -> int:
    """Return the count, or `FEW` if it is small."""
    return FEW if is_small(count) else count


def rounded(count: int) -> int:
    """Return the count to the nearest ten, or `FEW` if it is small."""
    return masked(count) if count < SMALLEST_SHOWN else Rounded(round(count, -1))


def rows_to_hide(rows: Sequence[Sequence[int]]) -> set[int]:
    """Return the rows with a small count, and enough more that the totals do not reveal them."""
    hidden = {index for index, row in enumerate(rows) if any(map(is_small, row))}
    others = sorted(set(range(len(rows))) - hidden, key=lambda index: sum(rows[index]))
    for index in others:
        if not any(
            is_small(sum(column)) for column in zip(*(rows[i] for i in hidden), strict=True)
        ):
            break
        hidden.add(index)
    return hidden
