"""How far a source has been read: where the next pull starts, and which rows from there are known.

A fingerprint could confirm a guess at a private cell, so a bookmark is a file beside the stored
cells. The database names the file, so a bookmark counts only once its load does.
"""

import secrets
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Self

import polars as pl

from riskward.paths import PRIVATE_FILE, replacing


@dataclass(frozen=True)
class Bookmark:
    """What one pull leaves for the next."""

    definition: str
    """A digest of the settings that `start` holds for."""
    start: str | None
    """The lowest cursor value to read, or None for all."""
    known: pl.Series
    """The fingerprints of the rows that were read from there on."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a bookmark's file."""
        with path.open("rb") as file:
            definition, start, known = pl.read_parquet(file)
        return cls(definition.item(), start.item(), known.item())

    def write(self, folder: Path) -> str:
        """Write the bookmark to a new file in the folder, and return the file's stem."""
        stem = f"bookmark-{secrets.token_hex(16)}"
        cells = {"definition": [self.definition], "start": [self.start]}
        with replacing(folder / f"{stem}.parquet", PRIVATE_FILE) as draft:
            pl.DataFrame(cells).with_columns(known=self.known.implode()).write_parquet(draft)
        return stem


def fingerprints(rows: pl.LazyFrame) -> pl.Series:
    """Return a hash of each row's cells. Polars' own would change from one release to the next."""
    lines = rows.select(pl.concat_str(pl.col(r"^c\d+$").fill_null("\x00"), separator="\x1f"))
    hashes = [
        blake2b(line, digest_size=16).digest()
        for batch in lines.cast(pl.Binary).collect_batches()
        for line in batch.to_series().to_list()
    ]
    return pl.Series(hashes, dtype=pl.Binary)
