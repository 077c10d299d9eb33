"""The numbers that an export writes where it has no value, such as 999."""

import re

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CODE = re.compile(r"-?(9+|9+\.9+|77+|88+|99+[678])|-[178]")
MIN_OTHER_VALUES = 20
"""With fewer, nothing says where the real values end."""
MIN_REPEATS = 2
MAX_SHARE_OF_ZEROS = 0.25
"""More zeros than this are people who have none of the thing, as with a dose."""


def find_missing_codes(values: Floats) -> list[float]:
    """Return the values that look like codes, recur, and lie well apart from all the others.

    A cap, such as an age of 85, and the zero of a count lie right beside the others, so they stay.
    """
    distinct, counts = np.unique(values, return_counts=True)
    recurring = distinct[counts >= MIN_REPEATS]
    ends = dict.fromkeys([*recurring[:4].tolist(), *recurring[-4:].tolist()])
    suspects = [value for value in ends if CODE.fullmatch(f"{value:.15g}")]
    codes: list[float] = []
    # Nearest first, since 999 is no less a code for lying below 9999.
    for suspect in sorted(suspects, key=abs):
        further = [each for each in suspects if abs(each) >= abs(suspect)]
        others = values[~np.isin(values, [*codes, *further])]
        neighbours = np.count_nonzero(np.abs(others - suspect) < abs(suspect) / 4)
        is_piled_up = np.count_nonzero(values == suspect) >= 5 * neighbours
        if len(others) >= MIN_OTHER_VALUES and is_piled_up and _lies_apart(suspect, others):
            codes.append(suspect)
    if _is_zero_a_code(values[~np.isin(values, codes)]):
        codes.append(0.0)
    return sorted(codes)


def _lies_apart(code: float, others: Floats) -> bool:
    lowest, highest = np.quantile(others, [0.005, 0.995])
    kinds = len(np.unique(others))
    if code < 0:
        # Among two or three answers, -1 may be one of them.
        return bool(code < 5 * lowest if lowest < 0 else code < -1 or kinds > 3)
    if code < 10:
        return bool(1 < kinds <= 4 and code >= 2 * others.max())
    return bool(code > 1.5 * highest)


def _is_zero_a_code(values: Floats) -> bool:
    """Return whether 0 lies far below all other values, as it does for a blood pressure."""
    others = values[values != 0]
    zeros = len(values) - len(others)
    if not MIN_REPEATS <= zeros <= MAX_SHARE_OF_ZEROS * len(values):
        return False
    if len(np.unique(others)) < MIN_OTHER_VALUES:
        return False
    lowest, lower, median, upper = np.quantile(others, [0, 0.25, 0.5, 0.75])
    return bool(lowest > upper - lower and lowest > 0.3 * median)
