"""Whom to tell, and in which language, from a settings file that may be broken."""

import re
import tomllib
from pathlib import Path

from riskward.config.email import EmailSettings
from riskward.config.text import read_text
from riskward.errors import SettingsError

EMAIL_TABLE = re.compile(r"^\s*\[email\].*?(?=^\s*\[|\Z)", re.MULTILINE | re.DOTALL)
CHINESE = re.compile(r"""^\s*language\s*=\s*["']zh""", re.MULTILINE)


def salvage_settings(path: Path) -> tuple[str, EmailSettings | None]:
    """Return the language and the mail settings, as far as they can be read."""
    try:
        text = read_text(path)
    except (OSError, UnicodeError, SettingsError):
        return "en", None
    language = "zh" if CHINESE.search(text) else "en"
    for part in (text, *EMAIL_TABLE.findall(text)):
        try:
            return language, EmailSettings.from_known_keys(tomllib.loads(part)["email"])
        except (KeyError, TypeError, ValueError):
            continue
    return language, None
