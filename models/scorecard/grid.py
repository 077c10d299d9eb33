"""A pair's term while it is being fitted: a grid over two columns of the encoded matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from riskward.models.data.sample import Floats, Indices


class Bins(NamedTuple):
    """One side of a grid. Place 0 is for a missing value, and for a level that is not listed."""

    column: int
    starts: tuple[float, ...] = ()
    """A number's. They rise, from -inf."""
    levels: tuple[int, ...] = ()
    """A category's, in rising order."""

    @property
    def size(self) -> int:
        """Return the number of places."""
        return 1 + len(self.starts) + len(self.levels)

    def places(self, values: Floats) -> Indices:
        """Return the place of each of the column's values."""
        places = np.zeros(len(values), dtype=np.uint8)
        # With so few bins, comparing with every start is many times faster than a search.
        for start in self.starts:
            places += (values >= start).view(np.uint8)
        for place, level in enumerate(self.levels, 1):
            places += (values == level) * np.uint8(place)
        return places


@dataclass(frozen=True)
class Grid:
    """A contribution for each place of one feature, by row, and of another, by column."""

    first: Bins
    second: Bins
    cells: Floats

    def scaled(self, factor: float) -> Self:
        """Return this term times the factor."""
        return replace(self, cells=self.cells * factor)

    def renumbered(self, columns: Sequence[int]) -> Self:
        """Return the grid for a wider matrix, of which it was fitted on these columns."""
        first, second = (b._replace(column=columns[b.column]) for b in (self.first, self.second))
        return replace(self, first=first, second=second)


class Places:
    """Some records' places, found once for each feature however many grids it is in."""

    def __init__(self, values: Floats) -> None:
        self._values = values
        self._found: dict[Bins, Indices] = {}

    def __getitem__(self, bins: Bins) -> Indices:
        if bins not in self._found:
            self._found[bins] = bins.places(self._values[:, bins.column])
        return self._found[bins]

    def cells(self, grid: Grid) -> Indices:
        """Return each record's index in the flattened grid."""
        return (self[grid.first] * np.uint16(grid.second.size) + self[grid.second]).astype(np.intp)


def grid_logits(grids: Iterable[Grid], values: Floats) -> Floats:
    """Return what the grids together add to each row's logit."""
    places, logits = Places(values), np.zeros(len(values))
    for grid in grids:
        logits += grid.cells.take(places.cells(grid))
    return logits
