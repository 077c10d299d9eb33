"""Many small files cleaned in one pass, with the very result that each would have alone.

Planning the stages takes far longer than running them on ten rows. So alike files go through as
one, and are parted afterwards. A file that any rule might treat otherwise is found before anything
is stored, and goes alone.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from riskward.config.follow_up import RECORD
from riskward.errors import InputError
from riskward.warehouse.cleaning.context import Load, LoadContext, UnlikeError
from riskward.warehouse.cleaning.dialect import ROWS_FOR_DECIMALS
from riskward.warehouse.cleaning.file import File, applies
from riskward.warehouse.cleaning.guards import suspect_parts
from riskward.warehouse.cleaning.long_format import is_reshaped
from riskward.warehouse.cleaning.stages import read_rows, store_rows
from riskward.warehouse.cleaning.wide_table import WideTable
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.db.database import Database
from riskward.warehouse.readers.cells import Landed

MOST_FILES = 500
MOST_CELLS = 20_000
"""In one file. With that many files, it bounds the memory."""
Each = TypeVar("Each")


def may_join(first: Landed, other: Landed) -> bool:
    """Return whether both files are small, and have the same header."""
    return (list(first.headers), first.separator) == (list(other.headers), other.separator) and all(
        0 < file.rows <= min(ROWS_FOR_DECIMALS, MOST_CELLS / len(file.headers))
        for file in (first, other)
    )


def clean_together(database: Database, layout: Layout, loads: Sequence[Load]) -> None:
    """Clean loads of which each `may_join` the first, or store nothing and raise `UnlikeError`."""
    first = loads[0]
    table = WideTable(first.landed.headers, first.landed.cells)
    if RECORD in table.headers or is_reshaped(first.landed, layout):
        raise UnlikeError(range(len(loads)))
    try:
        if not _brings_checkups(File(layout, table, first.load_id)):
            raise UnlikeError(range(len(loads)))
        context = LoadContext(database, layout, first, table, loads[1:])
        context.agreed([_terms(context.file, load) for load in loads])
        read = read_rows(context, first.versions)
    except InputError:
        # Halving finds the file that is at fault.
        raise UnlikeError([len(loads) // 2]) from None
    run = context.run
    run("30_duplicate_ids")
    run("31_set_aside", has_duplicate_ids=False)
    run("33_entries", repaired=read.repaired)
    unseen = [c.position for c in context.file.columns if c.field.found.digits is None]
    odd = {part for (part,) in run("together/2_odd_files", unseen=unseen)}
    # An odd file may change what is usual, so the guards are asked once there is none.
    if odd := odd or suspect_parts(context, read.site):
        raise UnlikeError([*odd, *(part + 1 for part in odd)])
    run("32_issues", flawed=read.rows.flawed)
    store_rows(context, read.site, has_duplicate_ids=False)
    run("together/3_part", load_ids=[load.load_id for load in loads])


def parted(items: Sequence[Each], cuts: Iterable[int]) -> Iterator[Sequence[Each]]:
    """Yield the shorter runs that are worth another try."""
    for start, end in pairwise(sorted({0, *cuts, len(items)})):
        yield items[start:end]


def _brings_checkups(file: File) -> bool:
    """Return whether its rows are checkups, with no number that a later stage may fill in."""
    has_ages = any(column.field.rules.age_from for column in file.numbers)
    return bool(file.features) and file.key in ("id", "visit", "cells") and not has_ages


def _terms(file: File, load: Load) -> object:
    """Return all that the stages ask of a load, besides its cells."""
    if load.accepted or load.erases_blanks or not load.is_under_contract:
        return load.load_id
    rules = [each for column in file.columns for each in column.field.rules.convert]
    return load.received_on, [applies(each, load.load_id) for each in rules]
