"""From one landed file to typed records and results. The rules are in `sql/cleaning`."""

from riskward.config.vocabulary import BLANK, GRADES, MISSING
from riskward.warehouse.cleaning.bench import Bench
from riskward.warehouse.cleaning.guards import hold_suspects
from riskward.warehouse.cleaning.staging import stage
from riskward.warehouse.database import Database

PRINTABLE = range(ord("!"), ord("~") + 1)
FULL_WIDTH_OFFSET = ord("！") - ord("!")


def define_macros(database: Database) -> None:
    database.run(
        "cleaning/macros",
        full_width="".join(chr(code + FULL_WIDTH_OFFSET) for code in PRINTABLE) + "−",
        half_width="".join(map(chr, PRINTABLE)) + "-",
        blank=BLANK,
        missing=MISSING,
        grades=GRADES,
    )


def clean(bench: Bench, usual: str) -> None:
    """Merge the load into the versions and the results.

    The table `usual` has the versions that its values should resemble.
    """
    layout = bench.file.layout
    stage(bench)
    hold_suspects(bench, usual)
    base = bench.value("cleaning/last_version")
    bench.run(
        "cleaning/merge", base=base, fields=layout.stored, date_column=layout.settings.records.date
    )
    if bench.file.outcomes:
        bench.run("cleaning/results")
    if bench.value("cleaning/has_unmatched"):
        bench.run("cleaning/match_results", window_days=layout.settings.records.result_window_days)
    bench.run("cleaning/count_rows", base=base)
