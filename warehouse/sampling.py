"""A few cells of each column, enough to tell what kind of thing it holds."""

import polars as pl

SAMPLE_CELLS = 1_000
HEAD_ROWS = 20_000
FEW_SPELLINGS = 20
"""As many as a coded column has."""


def sample_cells(cells: pl.LazyFrame, positions: list[int]) -> dict[int, pl.Series]:
    """Spread over the top of the file, or over all of it for a column that is sparse there."""

    def filled(frame: pl.DataFrame) -> dict[int, pl.Series]:
        return {int(column.name[1:]): column.filter(column != "") for column in frame}

    def columns(wanted: list[int]) -> pl.LazyFrame:
        return cells.select(f"c{position}" for position in wanted)

    head = columns(positions).head(HEAD_ROWS).collect()
    samples = filled(head)
    thinned = {p: _thinned(sample) for p, sample in samples.items()}
    sparse = [
        p
        for p, few in thinned.items()
        if len(few) < 100 or (samples[p] == few[0]).all() or _has_dashes(few)
    ]
    if sparse and len(head) == HEAD_ROWS:
        thinned |= {p: _thinned(each) for p, each in filled(columns(sparse).collect()).items()}
    return thinned


def _thinned(sample: pl.Series) -> pl.Series:
    few = sample.gather_every(1 + len(sample) // SAMPLE_CELLS)
    return sample if _has_dashes(few) else few


def _has_dashes(sample: pl.Series) -> bool:
    """As a strip's column has. One rare ++ then tells what they mean, so no cell is passed over."""
    return sample.is_in(["-", "－"]).any() and sample.n_unique() <= FEW_SPELLINGS
