"""Which encoding some bytes are in, for files and settings alike."""

from collections.abc import Sequence

# Given every encoding to choose from, detection misreads real exports.
ENCODINGS = ("utf_8", "utf_16", "gb18030", "cp1252")
BYTE_ORDER_MARK = "\ufeff"


def encoding_of(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=list(encodings)).best()
    return best.encoding if best is not None else None


def encodings_to_save(found: Sequence[str]) -> list[str]:
    """Return the encodings that a site's later files may have, given those of its first files."""
    legacy = [name for name in dict.fromkeys(found) if not name.startswith("utf")]
    return ["utf_8", "utf_16", *legacy] if legacy else list(ENCODINGS)
