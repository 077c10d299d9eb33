"""What `init` knows of REDCap's exports and of OMOP's tables, so that a user need not say it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from riskward.config.columns import USUAL_DIGITS
from riskward.config.headers import is_birth_header, is_checkup_date_header, is_result_date_header
from riskward.types.load import ColumnOptions
from riskward.warehouse.cleaning.redcap import is_redcap, read_rows
from riskward.warehouse.columns import reasons
from riskward.warehouse.columns.layout import InferredColumn
from riskward.warehouse.readers.cells import Landed
from riskward.warehouse.readers.landing import position_of

OMOP_TABLES = ("gender_concept_id", "measurement_concept_id")
"""A column that PERSON must have, and one that MEASUREMENT must."""
OMOP_BOOKKEEPING = re.compile(
    r"\w+_id|range_(low|high)|(person|value)_source_value|measurement_\w+", re.IGNORECASE
)


def redcap_keys(
    files: Sequence[Landed], found: Sequence[InferredColumn], options: ColumnOptions
) -> tuple[ColumnOptions, list[str]]:
    """Return the options with a REDCap export's person and date, and the dates of its other forms.

    REDCap's first column numbers people, whatever it is called.
    """
    export = next(file for file in files if is_redcap(file.headers))
    person = options.person or export.headers[0]
    later = read_rows(export, person).filter(~pl.col("is_baseline")).drop_nulls("person")
    # Dates that go back decades are taken for births, so here the header decides.
    dates = [c.name for c in found if c.left_out in (reasons.DATE, reasons.BIRTH_DATE)]
    dates = [name for name in dates if name != options.result_date and not is_birth_header(name)]
    dates.sort(key=lambda name: (is_result_date_header(name), not is_checkup_date_header(name)))
    chosen = [options.date] if options.date else []
    for form in sorted(later.partition_by("form"), key=len, reverse=True):
        filled = [
            name
            for name in (*chosen, *dates)
            if (position := position_of(export.headers, name)) is not None
            if form[f"c{position}"].count()
        ]
        chosen += [name for name in filled[:1] if name not in chosen]
    return replace(options, person=person, date=next(iter(chosen), None)), chosen[1:]


def without_omop_bookkeeping(
    files: Sequence[Landed], found: Sequence[InferredColumn], kept: Sequence[str]
) -> list[InferredColumn]:
    """Make OMOP's ids and codes private. A person's concept stays if it has no source value."""
    tables = [f for f in files if any(position_of(f.headers, n) is not None for n in OMOP_TABLES)]
    filled = {column.name.lower() for column in found if column.kind}
    needed = {
        f"{trait}_concept_id"
        for trait in ("gender", "race", "ethnicity")
        if f"{trait}_source_value" not in filled
    }
    unused = {
        header
        for table in tables
        for header in table.headers
        if OMOP_BOOKKEEPING.fullmatch(header) and header.lower() not in needed
        if position_of(kept, header) is None
    }
    return [
        InferredColumn(c.name, "private", reasons.BOOKKEEPING, digits=USUAL_DIGITS)
        if c.name in unused
        else c
        for c in found
    ]
