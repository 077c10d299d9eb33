"""From one landed file to typed records and results. The rules are in `sql/cleaning`."""

import re
from string import ascii_lowercase

from riskward.config import vocabulary as words
from riskward.warehouse.cleaning.context import LoadContext
from riskward.warehouse.cleaning.guards import hold_suspects
from riskward.warehouse.cleaning.staging import stage
from riskward.warehouse.db.database import Database

PRINTABLE = range(ord("!"), ord("~") + 1)
FULL_WIDTH_OFFSET = ord("！") - ord("!")


def define_macros(database: Database) -> None:
    """Define, for this connection, the macros that every rule of cleaning is built from."""
    phrases = (*words.BLANK, *words.MISSING, *words.UNDECIDED, *words.GRADES, *words.YES, *words.NO)
    harmless = {
        word
        for phrase in (*phrases, *words.LABORATORY_WORDS, *ascii_lowercase)
        for word in re.findall(r"[^\W\d_]+", phrase.lower())
    }
    chinese = {word for word in harmless if re.match(r"[\u4e00-\u9fff]", word)}
    database.run(
        "cleaning/macros",
        full_width="".join(chr(code + FULL_WIDTH_OFFSET) for code in PRINTABLE) + "−",
        half_width="".join(map(chr, PRINTABLE)) + "-",
        blank=words.BLANK,
        missing=words.MISSING,
        floated_id=words.FLOATED_ID,
        grades=words.GRADES,
        unsaved_formula=words.UNSAVED_FORMULA,
        harmless_words=sorted(harmless - chinese),
        harmless_chinese=sorted(chinese, key=lambda word: (-len(word), word)),
    )


def clean(bench: LoadContext, usual: str) -> None:
    """Merge the load into the versions and the results.

    The table `usual` has the versions that its values should resemble.
    """
    file, layout = bench.file, bench.file.layout
    stage(bench, usual)
    if file.has_revisits and file.features:
        bench.run("cleaning/late_values", features=file.features)
    hold_suspects(bench, usual)
    base = bench.value("cleaning/last_version")
    bench.run(
        "cleaning/merge", base=base, fields=layout.stored, date_column=layout.settings.records.date
    )
    if file.on_worklist:
        bench.run("cleaning/private_cells")
    if file.outcomes:
        bench.run("cleaning/results")
    if bench.value("cleaning/has_unmatched"):
        bench.run("cleaning/match_results", window_days=layout.settings.records.result_window_days)
    bench.run("cleaning/count_rows", base=base)
