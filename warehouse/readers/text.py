"""A text file as UTF-8 on disk, a block at a time, so that its size never sets the memory used."""

import gzip
import shutil
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from riskward.config.text import encoding_of
from riskward.errors import InputError
from riskward.warehouse.readers.table import LARGEST_TEXT, ReadOptions, check_size

SAMPLE_BYTES = 1 << 18


class Text(NamedTuple):
    """A text file in UTF-8."""

    path: Path
    encoding: str
    """That of the file as it came."""

    def lines(self) -> Iterator[str]:
        """Yield each line with its line break."""
        with self.path.open(encoding="utf-8", newline="") as file:
            yield from file


def blocks(path: Path, size: int, start: int = 0) -> Iterator[bytes]:
    """Yield a file in blocks of whole lines."""
    with path.open("rb") as file:
        file.seek(start)
        yield from iter(lambda: file.read(size) + file.readline(), b"")


def as_utf8(path: Path, options: ReadOptions) -> Text:
    """Return the file itself if it is UTF-8, or else a copy in the scratch folder."""
    check_size(path.stat().st_size, LARGEST_TEXT)
    # Plain ASCII says nothing of the encoding, and only an even cut leaves UTF-16 whole.
    telling = (block for block in blocks(path, SAMPLE_BYTES) if not block.isascii())
    sample = next(telling, None) or first_bytes(path, 1 << 16)
    encoding = require_encoding(
        sample[:SAMPLE_BYTES] if b"\0" in sample else sample, options.encodings
    )
    copy = options.scratch / "utf8.text"
    try:
        with path.open(encoding=encoding, newline="") as source:
            if encoding == "utf_8":
                while source.read(SAMPLE_BYTES):
                    pass
                return Text(path, encoding)
            with copy.open("w", encoding="utf-8", newline="") as target:
                shutil.copyfileobj(source, target)
    except UnicodeError:
        raise not_text(options.encodings) from None
    return Text(copy, encoding)


def require_encoding(sample: bytes, encodings: Sequence[str]) -> str:
    """Return which of the encodings the sample is in, or refuse its file."""
    if encoding := encoding_of(sample, encodings):
        return encoding
    raise not_text(encodings)


def not_text(encodings: Sequence[str]) -> InputError:
    """Return the error for a file that none of the encodings can decode."""
    return InputError(
        f"it is not text in any of {', '.join(encodings)}, and in no other format that can be "
        'read. Save it as UTF-8, or name its encoding, as in encodings = ["big5"] under [input] '
        "(for `init`, --encoding big5)."
    )


def first_bytes(path: Path, size: int) -> bytes:
    """Return the start of a file."""
    with path.open("rb") as file:
        return file.read(size)


def gunzip(path: Path, scratch: Path) -> Path:
    """Unpack a gzip file into the scratch folder."""
    copy = scratch / "unpacked.text"
    try:
        with gzip.open(path) as source, copy.open("wb") as target:
            while block := source.read(SAMPLE_BYTES):
                target.write(block)
                check_size(target.tell(), LARGEST_TEXT)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is not a whole gzip file. Copy it again.") from None
    return copy
