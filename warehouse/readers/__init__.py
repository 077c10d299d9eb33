"""Files in, text cells out. Nothing here decides what a cell means."""

import gzip
import zlib
from collections.abc import Collection
from pathlib import Path

from riskward.config.columns import InputSettings
from riskward.errors import InputError
from riskward.warehouse.readers.delimited import read_delimited
from riskward.warehouse.readers.table import LARGEST_TEXT, Table, check_size
from riskward.warehouse.readers.typed import (
    read_database,
    read_json_lines,
    read_parquet,
    read_xpt,
)


def read_file(path: Path, settings: InputSettings, known: Collection[str]) -> Table:
    """By its first bytes, not its name: lab systems call a text file .xls as often as not."""
    with path.open("rb") as file:
        start = file.read(20)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from riskward.warehouse.readers.workbook import read_workbook

        return read_workbook(path, settings.sheet, known)
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    if start.startswith(b"HEADER RECORD*"):
        return read_xpt(path)
    if start[8:12] == b"DUCK":
        return read_database(path, settings.sheet)
    data = _gunzip(path) if start.startswith(b"\x1f\x8b") else _read(path)
    if {".jsonl", ".ndjson", ".json"}.intersection(map(str.lower, path.suffixes)):
        return read_json_lines(data, settings.encodings)
    return read_delimited(data, settings.encodings, known)


def _read(path: Path) -> bytes:
    check_size(path.stat().st_size, LARGEST_TEXT)
    return path.read_bytes()


def _gunzip(path: Path) -> bytes:
    try:
        with gzip.open(path) as file:
            # Seeking measures it without holding it.
            check_size(file.seek(LARGEST_TEXT + 1), LARGEST_TEXT)
            file.seek(0)
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is not a whole gzip file. Copy it again.") from None
