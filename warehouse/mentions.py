"""Whether a file that may not be readable as a table mentions an id."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

import polars as pl

from riskward.warehouse.erasure import mention_pattern

# An old workbook keeps numbers in binary, and a database compresses its text.
OPAQUE = re.compile(rb"\xd0\xcf\x11\xe0|HEADER RECORD|.{8}DUCK", re.DOTALL)
DAMAGED = (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile)


def mentions(path: Path, ids: Collection[str], encodings: Collection[str]) -> bool | None:
    """In its name or its content. None if the content cannot be searched."""
    pattern = re.compile(mention_pattern(iter(ids)))

    def is_in(text: str) -> bool:
        return any(each in text for each in ids) and bool(pattern.search(text))

    if is_in(re.sub(r"^\d+-", "", path.name)):
        return True
    try:
        for part in _parts(path):
            if OPAQUE.match(part):
                return None
            if any(is_in(part.decode(encoding, "replace")) for encoding in encodings):
                return True
    except (*DAMAGED, pl.exceptions.PolarsError):
        return None
    return False


def _parts(path: Path) -> Iterator[bytes]:
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as workbook:
            yield from map(workbook.read, workbook.namelist())
    elif data.startswith(b"PAR1"):
        yield pl.read_parquet(data).write_ndjson().encode()
    else:
        yield gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
