"""The text of `riskward.toml`, however an editor saved it."""

from pathlib import Path

from riskward.config.text import BYTE_ORDER_MARK, encoding_of
from riskward.errors import SettingsError


def read_text(path: Path) -> str:
    """Return the text of a settings file, in whichever of the usual encodings it has."""
    try:
        return path.read_text(encoding_of(path.read_bytes()) or "utf_8").removeprefix(
            BYTE_ORDER_MARK
        )
    except UnicodeError:
        raise SettingsError(f"{path.name} is not text. Save it again as UTF-8.") from None
