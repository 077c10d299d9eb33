"""A source's cells, kept as text in one Parquet file that is never published.

The text stays out of the database, so that a byte copy of the database holds no name.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from riskward.config.settings import Settings
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.sources import RecordSource, as_source
from riskward.warehouse.readers.table import ReadOptions

Source = RecordSource | str | PathLike[str] | pl.DataFrame | Any
"""What a caller may give. `land` turns a path, or a polars or pandas frame, into a source."""


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        error.file = file
        raise


def land(given: Source, folder: Path, settings: Settings, known: Collection[str]) -> Landed:
    """Store a source's cells in the folder, or raise `InputError` with the reason why not.

    `known` holds the folded names of the columns to expect, which help to find the header.
    """
    reading, zone = settings.input, settings.schedule.timezone
    options = ReadOptions(reading.encodings, reading.sheet, zone, set(known), folder.absolute())
    source = as_source(given)
    try:
        with naming(source.name):
            landed = source.store(options, settings.resources)
    finally:
        for leftover in (*folder.glob("*.text"), *folder.glob(".*.draft")):
            leftover.unlink()
    return replace(landed, path=folder / landed.path.name)


def position_of(headers: Sequence[str], name: str | None) -> int | None:
    """Return the place of the header that has this name, in any letter case."""
    folded = [normalise_name(header) for header in headers]
    return folded.index(normalise_name(name)) if name and normalise_name(name) in folded else None
