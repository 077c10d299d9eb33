"""A normal posterior's means and variances, in half the time that inverting its precision takes."""

import numpy as np

from riskward.models.data.sample import Floats

SMALL = 64
"""Halving a matrix of this size saves nothing."""


def means_and_variances(precision: Floats, linear: Floats) -> tuple[Floats, Floats]:
    """Return `inverse @ linear` and the inverse's diagonal, for the inverse of the precision."""
    try:
        root = _inverse_of_lower(np.linalg.cholesky(precision))
    except np.linalg.LinAlgError:
        # Summed in single precision, the matrix may fall just short of positive definite.
        inverse = np.linalg.inv(precision)
        return inverse @ linear, inverse.diagonal()
    return root @ linear @ root, np.einsum("ij,ij->j", root, root)


def _inverse_of_lower(lower: Floats) -> Floats:
    """Invert a lower triangular matrix by halves. SciPy could, but takes longer to import."""
    if len(lower) <= SMALL:
        return np.linalg.inv(lower)
    half, inverse = len(lower) // 2, np.zeros_like(lower)
    first = inverse[:half, :half] = _inverse_of_lower(lower[:half, :half])
    second = inverse[half:, half:] = _inverse_of_lower(lower[half:, half:])
    inverse[half:, :half] = -second @ lower[half:, :half] @ first
    return inverse
