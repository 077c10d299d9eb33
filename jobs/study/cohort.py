"""Reading a study's files, as a site's first night would: by the same SQL, and without leaks."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from riskward.config.settings import check_settings
from riskward.config.study import StudyOptions
from riskward.errors import InputError, SettingsError
from riskward.jobs.commands.init import scratch_warehouse
from riskward.jobs.steps.leaks import find_leaking
from riskward.types.load import ColumnOptions, LoadSummary
from riskward.types.study import Cohort, Rule
from riskward.warehouse.columns.layout import Layout
from riskward.warehouse.ingest.overview import overview
from riskward.warehouse.models.baselines import read_baselines
from riskward.warehouse.models.training_data import (
    read_all_results,
    read_result_counts,
    read_result_dates,
)
from riskward.warehouse.monitoring.subgroups import read_subgroups
from riskward.warehouse.readers.landing import Source
from riskward.warehouse.working import Warehouse

MAX_RECORDS = 1_000_000
"""With a result. Each process holds several copies of them."""


def read_cohort(
    sources: Sequence[Source], columns: ColumnOptions, options: StudyOptions, *, in_full: bool
) -> tuple[Cohort, Layout]:
    """Return the records and how their columns were read. `in_full` adds subgroups and rules."""
    with scratch_warehouse(sources, columns) as warehouse:
        [counts] = (read_result_counts(warehouse, name) for name in warehouse.outcomes)
        summary, layout = overview(warehouse, [counts], {}), warehouse.layout
        [outcome] = summary.outcomes
        if (results := outcome.positives + outcome.negatives) > MAX_RECORDS:
            raise InputError(
                f"A study takes up to {MAX_RECORDS:,} records with a result, and these files "
                f"hold {results:,}. Draw a sample of the people."
            )
        tested = read_all_results(warehouse, counts, most=MAX_RECORDS).in_order_of_ids()
        records, ids = tested.without_bounds(), tested.keys["record"]
        leaks, used = find_leaking(warehouse, records), {*records.features.columns}
        cohort = Cohort(
            outcome=outcome.name,
            features=pl.DataFrame([each for each in records.features if each.name not in leaks]),
            labels=pl.Series(records.labels),
            persons=pl.Series(records.persons),
            dates=tested.keys["date"],
            result_dates=read_result_dates(warehouse, outcome.name, ids),
            files=tuple(load.file for load in summary.loads),
            spec=columns.outcomes[0],
            keys=summary.keys,
            leaks=leaks,
            left_out={
                c.name: c.left_out for c in summary.columns if c.left_out and c.name not in used
            },
            without_result=outcome.without_result,
            set_aside=sum(load.held + (load.rows_set_aside or 0) for load in summary.loads),
            duplicates=sum(load.duplicates or 0 for load in summary.loads),
            issues=sum(load.issues for load in summary.loads),
            held=sum(load.held for load in summary.loads),
            rows=sum(load.rows_in_file or 0 for load in summary.loads),
            records=summary.records,
            not_sampled=results - len(ids),
            record_ids=ids,
            origins=() if "id" in summary.keys else _origins(warehouse, ids, summary.loads),
            labels_of={field.name: field.label for field in layout.fields},
            units={field.name: field.unit for field in layout.stored if field.unit},
        )
        if in_full or options.split == "centre":
            cohort = _with_rivals(cohort, warehouse, ids, options)
    return cohort, layout


def _origins(warehouse: Warehouse, ids: pl.Series, loads: Sequence[LoadSummary]) -> list[pl.Series]:
    records = ids.to_frame("record_id").with_row_index()
    load_ids, rows = warehouse.database.frame("study/origins", records=records)
    files = load_ids.replace_strict({load.load_id: load.file for load in loads})
    return [files.alias("file"), rows.alias("row")]


def _with_rivals(
    cohort: Cohort, warehouse: Warehouse, ids: pl.Series, options: StudyOptions
) -> Cohort:
    """Add the subgroups, the centres and the baselines' scores, by a site's own rules for them."""
    table = warehouse.settings.model_dump(exclude_defaults=True) | {"baselines": options.baselines}
    warehouse.use(check_settings(table, "--baseline"))
    flag = "--baseline"
    try:
        expressions = read_baselines(warehouse.database, warehouse.layout)
        flag = "--subgroup"
        subgroups = read_subgroups(warehouse, options.subgroups, ids)
    except SettingsError as error:
        raise SettingsError(str(error).replace("riskward.toml", flag, 1)) from None
    rules = []
    if expressions:
        scores = warehouse.database.frame(
            "baselines/of_records",
            layout=warehouse.layout,
            expressions=list(expressions.values()),
            records=ids.to_frame("record_id").with_row_index(),
        )["scores"]
        rules = [
            Rule(name, "rule" if options.baselines else "oldest", scores.list.get(at))
            for at, name in enumerate(expressions)
        ]
    centres = next((each for each in subgroups if each.name == cohort.keys.get("branch")), None)
    return replace(cohort, centres=centres, subgroups=subgroups, rules=rules)
