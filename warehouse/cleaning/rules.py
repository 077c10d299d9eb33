"""The macros that the rules of cleaning are built from, and a digest of all the rules."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from string import ascii_lowercase

from riskward.config import headers, outcomes
from riskward.config import vocabulary as words
from riskward.sql import FOLDER
from riskward.warehouse.columns import missing_codes, pairs, sampling, shared_levels, two_units
from riskward.warehouse.db.database import Database

PRINTABLE = range(ord("!"), ord("~") + 1)
FULL_WIDTH_OFFSET = ord("！") - ord("!")
RULE_MODULES = (headers, outcomes, missing_codes, pairs, sampling, shared_levels, two_units)
"""The modules outside this folder that decide how a cell is cleaned."""
COMMENT = re.compile(r'^ *(?:(?:--|#)[^\n]*|\{#.*?#\}|""".*?""")', re.MULTILINE | re.DOTALL)


def define_macros(database: Database) -> None:
    """Define, for this connection, the macros that read one cell's text."""
    phrases = (*words.BLANK, *words.MISSING, *words.UNDECIDED, *words.GRADES, *words.YES, *words.NO)
    harmless = {
        word
        for phrase in (*phrases, *words.LABORATORY_WORDS, *ascii_lowercase)
        for word in re.findall(r"[^\W\d_]+", phrase.lower())
    }
    chinese = {word for word in harmless if re.match(r"[\u4e00-\u9fff]", word)}
    database.run(
        "cleaning/macros/cells",
        words=words,
        full_width="".join(chr(code + FULL_WIDTH_OFFSET) for code in PRINTABLE) + "−",
        half_width="".join(map(chr, PRINTABLE)) + "-",
        harmless_words=sorted(harmless - chinese),
        harmless_chinese=sorted(chinese, key=lambda word: (-len(word), word)),
    )


@cache
def rules_digest() -> str:
    """Return a digest of the rules' SQL, Python and vocabulary, without comments or spacing.

    When it changes, as at an upgrade, a site cleans its stored loads again.
    """
    paths = [*(FOLDER / "cleaning").rglob("*.sql"), *Path(__file__).parent.glob("*.py")]
    paths += FOLDER.glob("windows/limits.sql")
    paths = [
        *sorted(paths, key=lambda path: path.name),
        *(Path(str(module.__file__)) for module in RULE_MODULES),
    ]
    code = [COMMENT.sub("", path.read_text(encoding="utf-8")).split() for path in paths]
    vocabulary = [value for name, value in vars(words).items() if name.isupper()]
    return sha256(repr((code, vocabulary)).encode()).hexdigest()
