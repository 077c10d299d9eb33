"""Which encoding some bytes are in, for files and settings alike."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path

from riskward.errors import SettingsError

UNICODE = ("utf_8", "utf_16")
# Given every encoding to choose from, detection misreads real exports.
ENCODINGS = (*UNICODE, "gb18030", "cp1252")
BYTE_ORDER_MARK = "\ufeff"
# Punctuation and digits. In GB18030 a digit can be part of a character.
BETWEEN_WORDS = re.compile(rb"(?:[\x00-\x2f\x3a-\x3f]|(?<![\x80-\xff])[0-9])+")
KINDS_OF_UTF_8 = ("ascii", "utf_8_sig")
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def encoding_of(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str | None:
    """Return which of the encodings the bytes are in, or None if they are not text.

    A byte order mark settles it, and so does naming only one encoding. Among several, valid UTF-8
    is always taken as such.
    """
    if len(encodings) == 1 and not data.startswith(MARKS):
        return _python_name(encodings[0])
    import chardet

    sample = _telling_words(data)
    found = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=[*encodings, *KINDS_OF_UTF_8, "utf_16"],
        no_match_encoding=next((name for name in encodings if _is_legacy(name)), encodings[0]),
        empty_input_encoding="ascii",
        compat_names=False,
    )["encoding"]
    return found and _python_name(found)


def read_text(path: Path) -> str:
    """Return the text of a settings file, in whichever of the usual encodings it has."""
    try:
        text = path.read_text(encoding_of(path.read_bytes()) or "utf_8")
    except UnicodeError:
        raise SettingsError(f"{path.name} is not text. Save it again as UTF-8.") from None
    return text.removeprefix(BYTE_ORDER_MARK)


def encodings_to_save(found: Sequence[str]) -> list[str]:
    """Return the encodings that a site's later files may have, given those of its first files.

    Legacy encodings cannot be told apart in a small file, so a site keeps to those it began with.
    """
    legacy = [name for name in dict.fromkeys(found) if _is_legacy(name)]
    return [*UNICODE, *legacy] if legacy else list(ENCODINGS)


def _telling_words(data: bytes) -> bytes:
    """Keep each word that is not ASCII, once. Numbers and repeats drown what they show."""
    if b"\0" in data or data.startswith(MARKS):
        return data
    words = dict.fromkeys(BETWEEN_WORDS.split(data))
    telling = b"".join(b" %b\n" % word for word in words if not word.isascii())
    # Without the last space, a lone ± is too short for cp1252 to be tried.
    return telling and telling + b" "


def _is_legacy(name: str) -> bool:
    return not _python_name(name).startswith("utf")


def _python_name(name: str) -> str:
    name = codecs.lookup(name).name.replace("-", "_")
    return "utf_8" if name in KINDS_OF_UTF_8 else name
