"""A new site from its first files, and the same records without a site."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from riskward.config.model_file import ModelFile
from riskward.config.writing import settings_text
from riskward.errors import SettingsError, SiteError
from riskward.jobs.commands.databases import first_sources
from riskward.jobs.runtime.open_site import OpenSite, locked
from riskward.jobs.runtime.progress import showing
from riskward.jobs.steps.leaks import find_leaking, raise_leaks
from riskward.jobs.steps.load import load_first_files, watch_input
from riskward.jobs.steps.publish import publish
from riskward.paths import SiteFolder, replacing
from riskward.reports.i18n.translator import Translator
from riskward.types.load import ColumnOptions
from riskward.types.overview import Overview
from riskward.warehouse.ingest.branches import name_branch
from riskward.warehouse.ingest.contract import adopt_contract, check_against_model
from riskward.warehouse.ingest.infer_settings import propose, provisional_settings
from riskward.warehouse.ingest.overview import overview
from riskward.warehouse.models.sharing import import_model, model_in
from riskward.warehouse.models.training_data import (
    ResultCounts,
    read_all_results,
    read_result_counts,
)
from riskward.warehouse.queries.published import open_alerts
from riskward.warehouse.readers.landing import Source
from riskward.warehouse.working import Warehouse

# Plenty to see a column that separates the classes almost perfectly.
LEAK_SAMPLE = 10_000


def init_site(
    folder: SiteFolder,
    sources: Sequence[Source],
    options: ColumnOptions,
    today: date,
    start_from: ModelFile | None = None,
    query: str | None = None,
    cursor: str | None = None,
    **tables: Any,
) -> Overview:
    """Create a site from its first files. `tables` are further tables of `riskward.toml`."""
    databases, sources, options = first_sources(sources, options, query, cursor)
    tables["sources"] = {database.key: database.settings for database in databases}
    with (
        _new_folders(folder),
        locked(folder, "`riskward init`"),
        _loaded(
            folder.private, sources, options, today, tables, start_from, to_publish=True
        ) as warehouse,
    ):
        if start_from:
            check_against_model(warehouse, start_from, model_in(start_from))
        for database in databases:
            database.save_bookmark(warehouse)
        site = OpenSite(folder, warehouse)
        counted, leaking = [], {}
        for outcome in site.outcomes:
            counted.append(read_result_counts(warehouse, outcome))
            leaking[outcome] = _find_leaks(warehouse, counted[-1])
        leaks = {name: f"gives {of} away" for of, names in leaking.items() for name in names}
        summary = overview(warehouse, counted, leaks)
        for outcome, found in leaking.items():
            raise_leaks(site, outcome, found, today)
        if start_from:
            say = Translator(site.settings.language)
            reason = say("why.imported", trained_on=start_from.card.trained_on)
            import_model(warehouse, start_from, reason, today)
        watch_input(site, today)
        summary = replace(summary, alerts=open_alerts(warehouse.database))
        publish(site, today)
        notes = {column.name: column.left_out for column in summary.columns if column.left_out}
        with replacing(folder.settings) as draft:
            draft.write_text(settings_text(site.settings, notes), encoding="utf-8")
    return summary


def _find_leaks(warehouse: Warehouse, counts: ResultCounts) -> dict[str, str]:
    sample = read_all_results(warehouse, counts, most=LEAK_SAMPLE).in_order_of_ids()
    return find_leaking(warehouse, sample.without_bounds())


@contextmanager
def scratch_warehouse(
    sources: Sequence[Source], options: ColumnOptions, model: ModelFile | None = None, **tables: Any
) -> Iterator[Warehouse]:
    """Clean the files as a site would, in a private folder that is then removed."""
    with (
        TemporaryDirectory(prefix="riskward-") as folder,
        _loaded(Path(folder), sources, options, date.today(), tables, model) as warehouse,
    ):
        yield warehouse


@contextmanager
def _loaded(
    folder: Path,
    sources: Sequence[Source],
    options: ColumnOptions,
    today: date,
    tables: dict[str, Any],
    model: ModelFile | None,
    *,
    to_publish: bool = False,
) -> Iterator[Warehouse]:
    """Load the files into a new warehouse, and if there is a model, under its contract."""
    if not sources or not (options.outcomes or model):
        raise SettingsError("Give at least one file and one outcome.")
    if model and len(options.outcomes) > 1:
        raise SettingsError("A model is for one outcome. Add any other to the settings later.")
    rules = {model.outcome: model.rule} if model and not options.outcomes else {}
    with Warehouse.open(folder, provisional_settings(options, rules, **tables)) as warehouse:
        with showing("load"):
            files, table = propose(warehouse, sources, options, rules)
            name_branch(warehouse, files, options)
            if model:
                adopt_contract(warehouse, model)
            load_first_files(
                warehouse, files, today, None if model else table, to_publish=to_publish
            )
        yield warehouse


@contextmanager
def _new_folders(folder: SiteFolder) -> Iterator[None]:
    """Make the site's folders, and remove them if anything goes wrong. The user's files stay."""
    if folder.private.exists() and not folder.settings.exists():
        raise SiteError(
            f"{folder.root} has no {folder.settings.name}. Put it back or, if an earlier `init` "
            f"was cut short, delete {folder.private}."
        )
    if folder.root.is_file() or folder.settings.exists():
        raise SiteError(
            f"{folder.root} already exists as a site or a file. Choose another folder, or add "
            "files to the site with `riskward ingest`."
        )
    wanted = [folder.inbox, folder.worklists, folder.reports, folder.snapshots, folder.private]
    absent = [path for path in wanted if not path.exists()]
    parents = [path for path in (folder.root, *folder.root.parents) if not path.exists()]
    try:
        folder.make_folders()
        yield
    except BaseException:
        for path in absent:
            shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            folder.warehouse.unlink(missing_ok=True)
            for path in parents:
                path.rmdir()
        raise
