"""Between a polars frame and the matrix that fitting code takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from riskward.models.data.sample import Floats, Indices, Sample


def is_category(column: pl.Series) -> bool:
    """Say whether the column holds levels and not numbers."""
    return column.dtype in (pl.String, pl.Categorical, pl.Enum)


@dataclass(frozen=True)
class Encoding:
    """A frame's feature names, and the levels of those features that are categories."""

    names: tuple[str, ...]
    categories: dict[int, list[str]]

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        """Learn the levels that the frame holds."""
        categories = {
            index: column.cast(pl.String).drop_nulls().unique().sort().to_list()
            for index, column in enumerate(frame)
            if is_category(column)
        }
        return cls(tuple(frame.columns), categories)

    @property
    def levels(self) -> Indices:
        """Return each column's number of levels, which is 0 for a number."""
        counts = [len(self.categories.get(index, ())) for index in range(len(self.names))]
        return np.array(counts, dtype=np.int64)

    def encode(self, frame: pl.DataFrame) -> Floats:
        """Return the frame as a matrix. A level that was not seen is missing."""
        values = np.empty((frame.height, len(self.names)), order="F")
        for index, column in enumerate(frame):
            if index in self.categories:
                levels = pl.Enum(self.categories[index])
                column = column.cast(pl.String).cast(levels, strict=False).to_physical()
            values[:, index] = column.cast(pl.Float64).to_numpy()
        return values

    def decode(self, values: Floats) -> pl.DataFrame:
        """Return the matrix as a frame."""
        columns = []
        for index, name in enumerate(self.names):
            column = pl.Series(name, values[:, index], nan_to_null=True)
            if index in self.categories:
                levels = pl.Series(name, self.categories[index], dtype=pl.String)
                column = levels.gather(column.cast(pl.Int64))
            columns.append(column)
        return pl.DataFrame(columns)


def encode_sample(
    features: pl.DataFrame, labels: ArrayLike, persons: Indices, weights: Floats | None = None
) -> tuple[Sample, Encoding]:
    """Return a frame's records as a sample, with the encoding that was learned from them."""
    encoding, positive = Encoding.of(features), np.asarray(labels, dtype=bool)
    # A frame without columns has no rows either.
    values = encoding.encode(features) if features.width else np.empty((len(positive), 0))
    weights = np.ones(len(positive)) if weights is None else weights
    return Sample(values, encoding.levels, positive, weights, persons), encoding
