"""A file's cells, typed: the view `entries`, with the issues and the rows that are set aside."""

from riskward.config.outcomes import NO_ANSWER, NO_ANSWER_CODE
from riskward.config.vocabulary import NO_KEY, UNDECIDED
from riskward.errors import InputError
from riskward.warehouse.cleaning.context import LoadContext
from riskward.warehouse.cleaning.dialect import (
    refuse_two_faced_numbers,
    settle_keys,
    settle_spellings,
)
from riskward.warehouse.cleaning.guards import MIN_USUAL, sample_step
from riskward.warehouse.columns.sampling import FEW_SPELLINGS
from riskward.warehouse.columns.shared_levels import MIN_SHARING

MIN_REWRITTEN = 30
"""Fewer changes than this to one column are corrections."""


def stage(bench: LoadContext, usual: str) -> None:
    """Type the file's cells. The table `usual` has the records that it can be compared with."""
    file, load = bench.file, bench.load
    settle_spellings(bench)
    settle_keys(bench)
    earlier = bench.value("cleaning/count_usual", versions=usual, enough=MIN_USUAL)
    flawed_columns = bench.rows(
        "cleaning/lookups",
        described=file.described(load.lifts, load.is_under_contract and earlier >= MIN_USUAL),
        rules=file.rules(),
        undecided=list(UNDECIDED),
        no_answer=f"{NO_ANSWER.pattern}|^{NO_ANSWER_CODE.pattern}$",
        min_sharing=MIN_SHARING,
        few_levels=FEW_SPELLINGS,
    )
    [(row, file.has_odd_cells, may_be_broken, may_lack_persons)] = bench.rows(
        "cleaning/stage", no_key=NO_KEY
    )
    if row:
        raise InputError(f"row {row} is a second header, with other columns. Split the file there.")
    repaired = _read_odd_numbers(bench) if file.has_odd_cells else []
    flawed = [position for position, _ in flawed_columns]
    with_strays = [position for position, has_strays in flawed_columns if has_strays]
    if may_be_broken or file.has_odd_cells or with_strays:
        bench.run(
            "cleaning/broken_rows", with_strays=with_strays, is_guarded=load.is_under_contract
        )
    if may_lack_persons:
        bench.run("cleaning/placeholders")
    file.has_revisits = bench.value("cleaning/revisits")
    bench.run("cleaning/set_aside")
    bench.run("cleaning/issues", flawed=flawed, rare_tests=list(file.rare_tests))
    bench.run("cleaning/entries", repaired=repaired, sample_step=sample_step(load.landed.rows))
    if file.has_revisits and not ("old_value" in load.accepted or load.erases_blanks):
        _leave_out_cells(bench, bench.rows("cleaning/outdated"), "old_value", repaired)
    is_watched = load.is_under_contract and not ("rewritten" in load.accepted or load.erases_blanks)
    if file.has_revisits and is_watched and min(earlier, load.landed.rows) >= MIN_REWRITTEN:
        rewritten = bench.rows(
            "cleaning/rewritten",
            numbers=[column for column in file.features if column in file.numbers],
            fewest=MIN_REWRITTEN,
            result_days=file.layout.settings.result_days,
        )
        _leave_out_cells(bench, rewritten, "rewritten", repaired)


def _read_odd_numbers(bench: LoadContext) -> list[int]:
    """Returns the positions of the columns where any of them gave a number."""
    columns = bench.rows("cleaning/numbers")
    refuse_two_faced_numbers(bench.file, {position: cell for position, _, cell in columns if cell})
    return [position for position, has_numbers, _ in columns if has_numbers]


def _leave_out_cells(
    bench: LoadContext, positions: list[tuple[int]], problem: str, repaired: list[int]
) -> None:
    """Turn the cells that the table `outdated` lists for these columns into issues."""
    if columns := [column for column in bench.file.columns if (column.position,) in positions]:
        bench.run("cleaning/drop_outdated", columns=columns, problem=problem, repaired=repaired)
