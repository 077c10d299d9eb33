"""A text file as UTF-8 on disk, a block at a time, so that its size never sets the memory used."""

import gzip
import shutil
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from riskward.config.text import encoding_of
from riskward.errors import InputError
from riskward.warehouse.readers.table import LARGEST_TEXT, check_size

SAMPLE_BYTES = 4 << 20


class Text(NamedTuple):
    path: Path
    encoding: str
    """That of the file as it came."""

    def lines(self) -> Iterator[str]:
        with self.path.open(encoding="utf-8", newline="") as file:
            yield from file


def blocks(path: Path, size: int, start: int = 0) -> Iterator[bytes]:
    """Whole lines."""
    with path.open("rb") as file:
        file.seek(start)
        yield from iter(lambda: file.read(size) + file.readline(), b"")


def as_utf8(path: Path, encodings: Sequence[str], scratch: Path) -> Text:
    """A copy, where one is needed, is written to `scratch` as `*.text`."""
    check_size(path.stat().st_size, LARGEST_TEXT)
    # Plain ASCII says nothing of the encoding, and only an even cut leaves UTF-16 whole.
    telling = (block for block in blocks(path, SAMPLE_BYTES) if not block.isascii())
    sample = next(telling, None) or _start(path)
    encoding = encoding_of(sample[:SAMPLE_BYTES] if b"\0" in sample else sample, encodings)
    if encoding is None:
        raise InputError(
            f"it is not text in any of {', '.join(encodings)}. Save it as UTF-8, or name its "
            'encoding, as in encodings = ["big5"] under [input] (for `init`, --encoding big5).'
        )
    if encoding == "utf_8":
        return Text(path, encoding)
    copy = scratch / "utf8.text"
    with (
        path.open(encoding=encoding, newline="") as source,
        copy.open("w", encoding="utf-8", newline="") as target,
    ):
        shutil.copyfileobj(source, target)
    return Text(copy, encoding)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 16)


def gunzip(path: Path, scratch: Path) -> Path:
    copy = scratch / "unpacked.text"
    try:
        with gzip.open(path) as source, copy.open("wb") as target:
            while block := source.read(SAMPLE_BYTES):
                target.write(block)
                check_size(target.tell(), LARGEST_TEXT)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is not a whole gzip file. Copy it again.") from None
    return copy
