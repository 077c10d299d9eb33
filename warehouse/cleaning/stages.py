"""The stages of cleaning, in order. Each is the file of that name in `sql/cleaning`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from riskward.config.outcomes import NO_ANSWER, NO_ANSWER_CODE
from riskward.config.vocabulary import NO_KEY, TOTALS, UNDECIDED
from riskward.errors import InputError
from riskward.warehouse.cleaning import dialect
from riskward.warehouse.cleaning.context import LoadContext, SiteSoFar
from riskward.warehouse.cleaning.guards import MIN_USUAL, hold_suspects
from riskward.warehouse.cleaning.people import join_people
from riskward.warehouse.columns.sampling import FEW_SPELLINGS
from riskward.warehouse.columns.shared_levels import MIN_SHARING

MIN_REWRITTEN = 30
"""Fewer changes than this to one column are corrections."""
NO_ANSWER_PATTERN = f"{NO_ANSWER.pattern}|^{NO_ANSWER_CODE.pattern}$"


class TypedRows(NamedTuple):
    """What a file's rows call for: the row of `20_typed_rows.sql`."""

    second_header: int | None
    has_unparsed: bool
    may_be_broken: bool
    may_have_placeholders: bool
    flawed: Sequence[int] | None
    """The positions of the columns that have a flawed spelling."""
    with_strays: Sequence[int] | None
    """Those that have a spelling which seems to belong in another column."""


class Read(NamedTuple):
    """What stages 02 to 21 have found."""

    site: SiteSoFar
    rows: TypedRows
    result_numbers: Mapping[int, list[float]]
    repaired: list[int]
    """The positions of the columns in which stage 21 could read a number."""


def clean(context: LoadContext, usual: str) -> None:
    """Clean one load, and merge it into the records and the results.

    The table `usual` has the records that its values should resemble.
    """
    run, file = context.run, context.file
    site, rows, result_numbers, repaired = read_rows(context, usual)

    # 22 to 33: which rows are loaded.
    if rows.may_be_broken or rows.has_unparsed or rows.with_strays:
        run("22_broken_rows", with_strays=rows.with_strays)
    if rows.may_have_placeholders and not file.is_people:
        run("23_placeholder_ids")
    [(has_duplicate_ids,)] = run("30_duplicate_ids")
    run("31_set_aside", has_duplicate_ids=has_duplicate_ids)
    run("32_issues", flawed=rows.flawed)
    run("33_entries", repaired=repaired)

    # 40 to 54: the guards.
    if has_duplicate_ids and not file.is_people:
        _guard_stored_values(context, site, repaired)
    hold_suspects(context, site, usual, result_numbers, has_unparsed=rows.has_unparsed)

    # 60 to 64: the records and the results.
    if file.is_people:
        join_people(context, site.last_version)
        return
    store_rows(context, site, has_duplicate_ids=has_duplicate_ids)
    run("64_count_rows", last_version=site.last_version)
    if file.people:
        clean(LoadContext(context.database, file.layout, context.load, file.people), usual)


def read_rows(context: LoadContext, usual: str) -> Read:
    """Run stages 02 to 21, which turn the cells into typed rows."""
    run, file, load = context.run, context.file, context.load

    # 02 to 05: how the file is written, and what the site already has.
    unsettled = dialect.settle_dates_and_decimals(context)
    floated = dialect.check_ids(context)
    site = SiteSoFar(*run("05_site_so_far", usual=usual, enough=MIN_USUAL)[0])

    # 10 to 13: what each date, category and result means.
    is_guarded = load.is_under_contract and site.records >= MIN_USUAL
    run("10_distinct_cells", described=file.described(load.lifts, is_guarded))
    if file.read_as("date"):
        run("11_dates")
    if file.read_as("category"):
        run("12_categories", min_sharing=MIN_SHARING, few_levels=FEW_SPELLINGS)
    words = {"undecided": list(UNDECIDED), "no_answer": NO_ANSWER_PATTERN}
    result_numbers = dict(run("13_labels", rules=file.rules(), **words)) if file.outcomes else {}

    # 20 and 21: typed rows.
    rows = TypedRows(*run("20_typed_rows", no_key=NO_KEY, totals=TOTALS, floated=floated)[0])
    if row := rows.second_header:
        raise InputError(f"row {row} is a second header, with other columns. Split the file there.")
    unparsed = run("21_unparsed_numbers") if rows.has_unparsed else []
    dialect.refuse_ambiguous_numbers(unsettled, {position: cell for position, _, cell in unparsed})
    repaired = [position for position, has_numbers, _ in unparsed if has_numbers]
    return Read(site, rows, result_numbers, repaired)


def store_rows(context: LoadContext, site: SiteSoFar, *, has_duplicate_ids: bool) -> None:
    """Run stages 60 to 63, which store the records, the results and the marks."""
    run, file = context.run, context.file
    run("60_merge", has_duplicate_ids=has_duplicate_ids, last_version=site.last_version)
    if file.on_worklist:
        run("61_private_cells")
    if file.has_checkups:
        join_people(context, site.last_version)
    if file.outcomes:
        run("62_results")
    if site.has_unmatched_results or file.has_results_by_person:
        run("63_match_results", window_days=file.layout.settings.records.result_window_days)
    if file.mark_cells:
        run("63_marks")


def _guard_stored_values(context: LoadContext, site: SiteSoFar, repaired: list[int]) -> None:
    """Run stages 40 to 43, which keep a file from undoing or rewriting what is stored."""
    run, file, load = context.run, context.file, context.load

    def reject(positions: list[tuple[int]], table: str, problem: str) -> None:
        if columns := [column for column in file.columns if (column.position,) in positions]:
            run(
                "42_reject_cells",
                rejected=table,
                columns=columns,
                problem=problem,
                repaired=repaired,
            )

    if not ("old_value" in load.accepted or load.erases_blanks):
        reject(run("40_old_values"), "old_values", "old_value")
    is_watched = load.is_under_contract and not ("rewritten" in load.accepted or load.erases_blanks)
    if is_watched and min(site.records, load.landed.rows) >= MIN_REWRITTEN:
        positions = run("41_rewritten_columns", min_rewritten=MIN_REWRITTEN)
        reject(positions, "rewritten_cells", "rewritten")
    if file.features:
        run("43_late_values")
