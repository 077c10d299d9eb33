"""A study: from a researcher's files to a comparison of methods, with no site."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from riskward.config.study import study_options
from riskward.errors import InputError, SettingsError
from riskward.jobs.commands.init import scratch_warehouse
from riskward.jobs.steps.leaks import find_leaking
from riskward.jobs.study.comparison import compare_methods
from riskward.models.study.recipes import recipes_of
from riskward.reports.i18n.translator import Translator
from riskward.reports.study.page import study_page
from riskward.types.load import ColumnOptions
from riskward.types.study import Cohort, Study
from riskward.warehouse.ingest.overview import overview
from riskward.warehouse.models.training_data import (
    read_all_results,
    read_result_dates,
    to_training_data,
)
from riskward.warehouse.readers.landing import Source

MAX_RECORDS = 1_000_000
"""With a result. Each process holds several copies of them."""


def study(
    *sources: Source,
    outcome: str,
    report: str | os.PathLike[str] | None = None,
    **given: Any,
) -> Study:
    """Compare methods on files or frames. `given` are the options of `riskward study`."""
    columns = {
        field.name: given.pop(field.name) for field in fields(ColumnOptions) if field.name in given
    }
    for name in columns.keys() & {"ignore", "keep"}:
        columns[name] = [columns[name]] if isinstance(columns[name], str) else columns[name]
    options = study_options(given)
    recipes_of(options)  # A mistyped name should not have to wait for the files.
    page = writable_page(report)
    cohort = read_cohort(sources, ColumnOptions([outcome], **columns))
    found = compare_methods(cohort, options, with_series=bool(page))
    if page:
        page.write_text(study_page(found, Translator(options.language)), encoding="utf-8")
    return found


def read_cohort(sources: Sequence[Source], columns: ColumnOptions) -> Cohort:
    """Read the records as a site's first night would: by the same SQL, and without leaks."""
    with scratch_warehouse(sources, columns) as warehouse:
        summary = overview(warehouse, {})
        [outcome] = summary.outcomes
        if (results := outcome.positives + outcome.negatives) > MAX_RECORDS:
            raise InputError(
                f"A study takes up to {MAX_RECORDS:,} records with a result, and these files "
                f"hold {results:,}. Draw a sample of the people."
            )
        tested = read_all_results(warehouse, outcome.name, most=MAX_RECORDS)
        labelled = to_training_data(warehouse, tested)
        records = labelled.training_set
        leaks = find_leaking(warehouse, records)
        result_dates = read_result_dates(warehouse, outcome.name, labelled.record_ids)
    used = {*records.features.columns}
    return Cohort(
        outcome=outcome.name,
        features=pl.DataFrame([column for column in records.features if column.name not in leaks]),
        labels=pl.Series(records.labels),
        persons=pl.Series(records.persons),
        dates=labelled.checkup_dates,
        result_dates=result_dates,
        files=tuple(load.file for load in summary.loads),
        spec=columns.outcomes[0],
        keys=summary.keys,
        leaks=leaks,
        left_out={c.name: c.left_out for c in summary.columns if c.left_out and c.name not in used},
        without_result=outcome.without_result,
        set_aside=sum(load.held + (load.rows_set_aside or 0) for load in summary.loads),
        duplicates=sum(load.duplicates or 0 for load in summary.loads),
        issues=sum(load.issues for load in summary.loads),
    )


def writable_page(report: str | os.PathLike[str] | None) -> Path | None:
    """Return the page's path, if one is wanted, or refuse it now and not after the work."""
    if not report:
        return None
    page = Path(report)
    if page.exists() and (page.is_dir() or page.suffix.lower() not in (".html", ".htm")):
        raise SettingsError(f"--report would replace {page}. Give a name that ends in .html.")
    if not (page.parent.is_dir() and os.access(page if page.exists() else page.parent, os.W_OK)):
        raise SettingsError(
            f"--report: cannot write {page}. Choose a folder that you can write in."
        )
    return page
