"""Bytes to text, for files and settings alike."""

import codecs
from collections.abc import Sequence

from charset_normalizer import from_bytes

# Given every encoding to choose from, detection misreads real exports.
ENCODINGS = ("utf_8", "utf_16", "gb18030", "cp1252")


def to_utf8(data: bytes, encodings: Sequence[str] = ENCODINGS) -> tuple[bytes, str] | None:
    """The text without a byte order mark, and the encoding that it had. None if it is not text."""
    best = from_bytes(data, cp_isolation=list(encodings)).best()
    if best is None:
        return None
    text = data if best.encoding == "utf_8" else str(best).encode()
    return text.removeprefix(codecs.BOM_UTF8), best.encoding
