"""The text of `riskward.toml`, however an editor saved it."""

from pathlib import Path

from riskward.config.text import BYTE_ORDER_MARK, encoding_of
from riskward.errors import SettingsError


def read_text(path: Path) -> str:
    if not (encoding := encoding_of(path.read_bytes())):
        raise SettingsError(f"{path.name} is not text. Save it again as UTF-8.")
    return path.read_text(encoding).removeprefix(BYTE_ORDER_MARK)
