"""A few cells of each column, enough to tell what kind of thing it holds."""

import polars as pl

SAMPLE_CELLS = 1_000
ROWS_READ = 20_000
FEW_SPELLINGS = 20
"""As many as a coded column or a category has."""


def sample_cells(cells: pl.LazyFrame, positions: list[int]) -> dict[int, pl.Series]:
    """Return each column's filled cells from the file's two ends, or all of it if they are bare."""

    def filled(wanted: list[int], rows: pl.LazyFrame) -> dict[int, pl.Series]:
        frame = rows.select(f"c{position}" for position in wanted).collect()
        return {p: column.filter(column != "") for p, column in zip(wanted, frame, strict=True)}

    if cells.select(pl.len()).collect().item() <= ROWS_READ:
        return filled(positions, cells)
    samples = filled(positions, pl.concat([cells.head(ROWS_READ // 2), cells.tail(ROWS_READ // 2)]))
    bare = [
        position
        for position, sample in samples.items()
        if len(sample) < 100 or (sample == sample[0]).all() or _has_dashes(sample)
    ]
    return samples | {p: subsample(each, ROWS_READ) for p, each in filled(bare, cells).items()}


def subsample(sample: pl.Series, size: int = SAMPLE_CELLS) -> pl.Series:
    """Return about so many of the cells, evenly spread."""
    if len(sample) < size:
        return sample
    few = sample.gather_every(1 + len(sample) // size)
    return sample if _has_dashes(few) else few


def _has_dashes(sample: pl.Series) -> bool:
    """Return whether it may be a dipstick's column, in which one rare ++ must not be missed."""
    return sample.is_in(["-", "－"]).any() and sample.n_unique() <= FEW_SPELLINGS
